package dev.embeddedbroker.search.internal.schedule;

import java.util.List;

/** What can happen at a step. The words are stored in users' tests. */
public enum FaultType {
  CRASH("crash", "the application crashed. A new instance took over."),
  DISCONNECT("disconnect", "the connection dropped."),
  FAIL("fail", "the call failed."),
  STALL_AND_CRASH(
      "stall-and-crash",
      "it got stuck. The application went on for as long as it would, and crashed."
          + " A new instance took over."),
  ERROR("error", "the broker answered %s."),
  EVICT("evict", "the consumer lost its place in the group, as it does after a long pause."),
  CRASH_LEADER("crash-leader", "the followers fell behind. The leader took the write and crashed."),
  ZOMBIE(
      "zombie", "the application froze. A new instance took over, and then the old one woke up."),
  RIVAL(
      "rival", "another member joined the group, took a share of the partitions, and later left."),
  OUTAGE("outage", "the cluster could not be reached for %s s."),
  CUT_OFF(
      "cut-off", "its producers could not reach the cluster for %s s, while its consumers could."),
  UNAVAILABLE("unavailable", "each such request began to get a retriable error, for %s s."),
  MOVE_LEADER("move-leader", "another node became the leader."),
  MOVE_COORDINATOR("move-coordinator", "another node became the coordinator."),
  RESTART("restart", "the application was closed, and a new instance took over."),
  SECOND_INSTANCE(
      "second-instance", "another instance started, as in a deployment, and later stopped again."),
  STALL("stall", "it got stuck for %s s."),
  PAUSE("pause", "the whole application stood still for %s s, as in a long garbage collection."),
  LATE_POLL(
      "late-poll", "the consumer's thread took %s s over the records before it polled again."),
  SLOW_THREAD(
      "slow-thread",
      "one thread stood still for 6 s while the others went on. It was the one to pass the simulator's hook number %s."),
  LATE("late", "the connection dropped. The request still arrived, after the client had moved on."),
  SLOW_REBALANCE("slow-rebalance", "a rebalance began that lasted %s s."),
  TOO_LARGE(
      "too-large",
      "the topic began to refuse every write with MESSAGE_TOO_LARGE, until its limit was raised."),
  DENIED("denied", "the ACL that allows it was taken away, and later given back."),
  TOO_LARGE_AND_CRASH(
      "too-large-and-crash",
      "the topic began to refuse every write with MESSAGE_TOO_LARGE. The application crashed once it had committed."
          + " A new instance took over, and the limit was raised."),
  TRICKLE("trickle", "records began to reach the consumer one batch at a time."),
  HOLD_BACK(
      "hold-back",
      "the later half of the input was held back, until any further fault had healed."),
  WARM_UP(
      "warm-up",
      "the application got only a third of the input, and finished it. Steps count from then."
          + " The later half of the rest was held back, until any further fault had healed."),
  REGISTRY_OUTAGE("registry-outage", "the schema registry answered 503 for %s s."),
  ADD_PARTITION("add-partition", "the topic got another partition."),
  LATE_LEADER(
      "late-leader",
      "the node did not know yet that it was the leader. It refused this write and took the next.");

  private final String word;
  private final String clause;

  FaultType(String word, String clause) {
    this.word = word;
    this.clause = clause;
  }

  public String word() {
    return word;
  }

  /** Whether its detail is a number of seconds. */
  public boolean hasLength() {
    return clause.contains("%s s");
  }

  /** Whether it starts another instance of the application. */
  public boolean startsAnInstance() {
    return switch (this) {
      case CRASH, STALL_AND_CRASH, TOO_LARGE_AND_CRASH, ZOMBIE, RESTART, SECOND_INSTANCE -> true;
      default -> false;
    };
  }

  /** Whether it refuses a request with an error that no client retries. */
  public boolean refusesForGood() {
    return this == TOO_LARGE || this == TOO_LARGE_AND_CRASH || this == DENIED;
  }

  /** Whether it only decides when the input comes, to set the scene for a further fault. */
  public boolean spreadsInput() {
    return this == TRICKLE || this == HOLD_BACK || this == WARM_UP;
  }

  /** Whether the test can go on to send while it lasts. */
  public boolean lastsOverASend() {
    return switch (this) {
      case CRASH, RESTART, SECOND_INSTANCE, EVICT, RIVAL, SLOW_REBALANCE -> true;
      default -> false;
    };
  }

  boolean canStrike(StepKind kind) {
    if (kind == StepKind.SEND) {
      return lastsOverASend();
    }
    return switch (this) {
      case FAIL -> kind.isOutsideKafka();
      case LATE_POLL -> kind == StepKind.READ;
      case TOO_LARGE, TOO_LARGE_AND_CRASH, LATE_LEADER -> kind == StepKind.WRITE;
      case DENIED -> kind == StepKind.WRITE || kind == StepKind.COMMIT || kind == StepKind.REQUEST;
      case UNAVAILABLE -> kind == StepKind.COMMIT || kind == StepKind.REQUEST;
      case ADD_PARTITION -> kind == StepKind.WRITE || kind == StepKind.READ;
      case DISCONNECT, ERROR, LATE, MOVE_LEADER, MOVE_COORDINATOR, CRASH_LEADER ->
          !kind.isOutsideKafka();
      default -> true;
    };
  }

  /**
   * The only APIs whose requests it can strike as a step {@code request}; none if it has no limit.
   */
  public List<String> apis() {
    return switch (this) {
      case DENIED -> List.of("Fetch");
      case UNAVAILABLE -> List.of("OffsetFetch", "ListOffsets", "InitProducerId");
      default -> List.of();
    };
  }

  /** What happened, to follow a comma. */
  public String clause(String detail) {
    return clause.replace("%s", detail);
  }
}
