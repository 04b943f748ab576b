package dev.embeddedbroker.internal.security.quota;

/** Credit that builds up at a steady rate to a limit, and that one request may overdraw. */
final class TokenBucket {
  private double tokens;
  private double perSecond = 1;
  private double burst;
  private long filledAt;

  TokenBucket(double burst, long now) {
    this.tokens = burst;
    this.burst = burst;
    this.filledAt = now;
  }

  void refill(double newPerSecond, double newBurst, long now) {
    perSecond = newPerSecond;
    burst = newBurst;
    tokens = tokensAt(now);
    filledAt = now;
  }

  void take(int count) {
    tokens -= count;
  }

  int millisInDebt() {
    return (int) Math.round(Math.max(0, -tokens) / perSecond * 1000);
  }

  boolean isFull(long now) {
    return tokensAt(now) >= burst;
  }

  private double tokensAt(long now) {
    return Math.min(burst, tokens + perSecond * (now - filledAt) / 1000);
  }
}
