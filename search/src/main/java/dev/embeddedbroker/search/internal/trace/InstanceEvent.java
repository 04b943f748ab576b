package dev.embeddedbroker.search.internal.trace;

import java.io.Serializable;

/** Something that happened to an instance during a run. */
public record InstanceEvent(int instance, Kind kind, long atMillis) implements Serializable {
  /** What happened. */
  public enum Kind {
    STARTED,
    FROZE,
    WOKE,
    CRASHED,
    CLOSED,
    /** It gave up by itself, and was started again. */
    EXITED
  }
}
