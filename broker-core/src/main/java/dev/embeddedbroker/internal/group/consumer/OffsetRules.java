package dev.embeddedbroker.internal.group.consumer;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.PartitionId;
import dev.embeddedbroker.internal.group.Committer;
import dev.embeddedbroker.internal.group.epoch.PartitionKey;
import dev.embeddedbroker.internal.protocol.Refusal;
import java.util.Collection;
import org.jspecify.annotations.Nullable;

/** Who may commit and fetch a consumer group's offsets. */
final class OffsetRules {
  private static final int FIRST_COMMIT_VERSION_WITH_EPOCH = 9;

  private OffsetRules() {}

  static void checkCommit(
      ConsumerGroup group, Committer committer, Collection<PartitionId> partitions) {
    int epoch = committer.generation();
    boolean anonymous =
        epoch == -1 && committer.memberId().isEmpty() && committer.instanceId() == null;
    if ((epoch < 0 && group.isEmpty()) || (anonymous && committer.transactional())) {
      return;
    }
    ConsumerMember member = group.roster.require(committer.memberId());
    if (!committer.transactional()
        && !member.isClassic()
        && committer.caller().version() < FIRST_COMMIT_VERSION_WITH_EPOCH) {
      throw new Refusal(ErrorCode.UNSUPPORTED_VERSION);
    }
    if (epoch == member.epoch()) {
      return;
    }
    // A commit that a new epoch has overtaken is still good for what the member has held since.
    if (epoch > member.epoch()
        || !partitions.stream()
            .allMatch(id -> hasHeldSince(member, group.topics.keyOf(id), epoch))) {
      throw outOfDate(member);
    }
  }

  static void checkFetch(ConsumerGroup group, @Nullable String memberId, int epoch) {
    if (memberId == null && epoch >= 0) {
      // Kafka has no error of its own for an epoch with no member.
      throw new Refusal(ErrorCode.UNKNOWN_SERVER_ERROR);
    }
    if (memberId != null) {
      ConsumerMember member = group.roster.require(memberId);
      if (epoch != member.epoch()) {
        throw outOfDate(member);
      }
    }
  }

  private static boolean hasHeldSince(
      ConsumerMember member, @Nullable PartitionKey partition, int epoch) {
    if (partition == null) {
      return false;
    }
    Integer since = member.progress.assigned().get(partition);
    if (since == null) {
      since = member.progress.revoking().get(partition);
    }
    return since != null && since <= epoch;
  }

  private static Refusal outOfDate(ConsumerMember member) {
    return new Refusal(
        member.isClassic() ? ErrorCode.ILLEGAL_GENERATION : ErrorCode.STALE_MEMBER_EPOCH);
  }
}
