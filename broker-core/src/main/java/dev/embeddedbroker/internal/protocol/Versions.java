package dev.embeddedbroker.internal.protocol;

/** The versions of one API, and the first whose headers carry tagged fields (KIP-482). */
public record Versions(int min, int max, int firstFlexible) {
  public static Versions versions(int min, int max) {
    return new Versions(min, max, Integer.MAX_VALUE);
  }

  public Versions flexibleFrom(int version) {
    return new Versions(min, max, version);
  }

  public boolean includes(int version) {
    return min <= version && version <= max;
  }

  public boolean isFlexible(int version) {
    return version >= firstFlexible;
  }
}
