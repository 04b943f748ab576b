package dev.embeddedbroker.kit.internal.targets;

/**
 * Who holds a broker.
 *
 * @param path an id that begins with the ids of all that enclose it, as JUnit's unique ids do
 */
public record Tenant(String path, Thread thread) {
  public Tenant(String path) {
    this(path, Thread.currentThread());
  }

  /**
   * Whether this tenant cannot end before {@code other} does, so that waiting for it would hang.
   */
  public boolean outlasts(Tenant other) {
    return thread == other.thread || (other.path + "/").startsWith(path + "/");
  }
}
