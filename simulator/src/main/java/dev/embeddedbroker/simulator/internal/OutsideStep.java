package dev.embeddedbroker.simulator.internal;

/**
 * Something that an instance does to the world outside Kafka.
 *
 * @param kind {@code sql} for a commit or a write in auto-commit mode, or {@code http}
 * @param name the first tables written, with dots; or the method and the fixed parts of the path,
 *     with dots
 */
public record OutsideStep(String kind, String name) {
  /** Hears of each step twice, on the thread that takes it, which it may block. */
  public interface Listener {
    /** Returns true to fail the step. After it, that leaves its effect in place. */
    boolean fails(OutsideStep step, boolean after);
  }
}
