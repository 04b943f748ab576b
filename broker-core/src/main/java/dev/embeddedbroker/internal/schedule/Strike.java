package dev.embeddedbroker.internal.schedule;

/**
 * One fault at one step.
 *
 * @param detail the name of an error, or the seconds of an outage; else empty
 * @param after whether the step has taken effect, and only its answer is still to be sent
 */
public record Strike(Type type, String detail, boolean after, Step step) {
  /** The words are stored in users' tests. */
  public enum Type {
    DISCONNECT("disconnect", "dropped connection"),
    ERROR("error", "retriable error"),
    EVICT("evict", "eviction"),
    RIVAL("rival", "rival member"),
    MOVE_LEADER("move-leader", "moved leader"),
    MOVE_COORDINATOR("move-coordinator", "moved coordinator"),
    OUTAGE("outage", "outage"),
    CRASH_LEADER("crash-leader", "crashed leader"),
    CRASH("crash", "application crash"),
    STALL_AND_CRASH("stall-and-crash", "application crash"),
    ZOMBIE("zombie", "zombie");

    final String word;
    private final String noun;

    Type(String word, String noun) {
      this.word = word;
      this.noun = noun;
    }

    public String noun() {
      return noun;
    }

    public boolean replacesTheInstance() {
      return this == CRASH || this == STALL_AND_CRASH || this == ZOMBIE;
    }
  }

  public Strike at(Step other) {
    return new Strike(type, detail, after, other);
  }

  /** A sentence in plain words. */
  public String describe() {
    String when =
        after
            ? "After "
                + step.describe()
                + (step.kind() == Step.Kind.READ ? " was served" : " took effect")
                + ", and before its answer came, "
            : "Just before " + step.describe() + " took effect, ";
    return when
        + switch (type) {
          case DISCONNECT -> "the connection dropped.";
          case ERROR -> "the broker answered " + detail + ".";
          case EVICT -> "the consumer lost its place in the group, as it does after a long pause.";
          case RIVAL ->
              "another member joined the group, took a share of the partitions, and later left.";
          case MOVE_LEADER -> "another node became the leader.";
          case MOVE_COORDINATOR -> "another node became the coordinator.";
          case OUTAGE -> "the cluster could not be reached for " + detail + " s.";
          case CRASH_LEADER -> "the followers fell behind. The leader took the write and crashed.";
          case CRASH -> "the application crashed. A new instance took over.";
          case STALL_AND_CRASH ->
              "that request got stuck. The application went on for as long as it would, and crashed. A new instance took over.";
          case ZOMBIE ->
              "the application froze. A new instance took over, and then the old one woke up.";
        };
  }

  @Override
  public String toString() {
    return type.word
        + (detail.isEmpty() ? "" : ":" + detail)
        + (type == Type.OUTAGE ? "s" : "")
        + (after ? " after " : " before ")
        + step;
  }
}
