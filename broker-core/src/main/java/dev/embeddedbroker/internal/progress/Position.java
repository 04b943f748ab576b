package dev.embeddedbroker.internal.progress;

import dev.embeddedbroker.internal.protocol.Peer;
import org.jspecify.annotations.Nullable;

/** Where the owner of a partition reads, as far as its requests tell. Times are real ones. */
final class Position {
  static final long UNKNOWN = -1;

  /** How far a new owner has come, in the order in which a consumer takes these steps. */
  enum Step {
    ASSIGNED,
    FOUND_NO_COMMIT,
    TOLD_WHERE,
    FETCHING
  }

  final String groupId;
  String clientId = "";
  Step step = Step.ASSIGNED;
  long steppedAt;
  @Nullable Peer connection;

  /** Where the group first read, which outlasts the owner. */
  long start = UNKNOWN;

  boolean lookedUpTheEnd;
  long committed = UNKNOWN;

  /** Whether that commit was an automatic one, and no later poll has repeated it. */
  boolean commitMayBeEarly;

  long offset = UNKNOWN;
  long movedAt;
  long fetchedAt;

  Position(String groupId) {
    this.groupId = groupId;
  }

  void assignTo(String ownerClientId, long now) {
    clientId = ownerClientId;
    connection = null;
    commitMayBeEarly = false;
    stepTo(Step.ASSIGNED, now);
    movedAt = now;
    fetchedAt = now;
  }

  void stepTo(Step next, long now) {
    step = next;
    steppedAt = now;
  }

  void moveTo(long fetchOffset, long now) {
    start = start == UNKNOWN ? fetchOffset : start;
    if (offset != fetchOffset) {
      offset = fetchOffset;
      movedAt = now;
    }
  }
}
