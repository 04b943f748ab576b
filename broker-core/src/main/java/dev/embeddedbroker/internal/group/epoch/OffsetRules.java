package dev.embeddedbroker.internal.group.epoch;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.PartitionId;
import dev.embeddedbroker.internal.group.Committer;
import dev.embeddedbroker.internal.protocol.Refusal;
import java.util.Collection;
import org.jspecify.annotations.Nullable;

/** Who may commit and fetch the offsets of a group whose members have epochs. */
public final class OffsetRules {
  private static final int FIRST_COMMIT_VERSION_WITH_EPOCH = 9;

  private OffsetRules() {}

  /** The epoch since which a member has held a partition, or null if it does not hold it. */
  public interface AssignmentEpochs<M> {
    @Nullable Integer since(M member, PartitionId partition);
  }

  public static <M extends EpochMember> void checkCommit(
      Members<M> members,
      Committer committer,
      Collection<PartitionId> partitions,
      AssignmentEpochs<M> epochs) {
    int epoch = committer.generation();
    boolean anonymous =
        epoch == -1 && committer.memberId().isEmpty() && committer.instanceId() == null;
    if ((epoch < 0 && members.size() == 0) || (anonymous && committer.transactional())) {
      return;
    }
    M member = members.require(committer.memberId());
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
        || !partitions.stream().allMatch(id -> isAtMost(epochs.since(member, id), epoch))) {
      throw outOfDate(member);
    }
  }

  public static void checkFetch(Members<?> members, @Nullable String memberId, int epoch) {
    if (memberId == null && epoch >= 0) {
      // Kafka has no error of its own for an epoch with no member.
      throw new Refusal(ErrorCode.UNKNOWN_SERVER_ERROR);
    }
    // A consumer throws this refusal from poll, and Kafka Streams dies of it. A test must be able
    // to evict a member at any moment, also just after it was given its partitions.
    if (memberId != null && !members.wasEvicted(memberId)) {
      EpochMember member = members.require(memberId);
      if (epoch != member.epoch()) {
        throw outOfDate(member);
      }
    }
  }

  private static boolean isAtMost(@Nullable Integer since, int epoch) {
    return since != null && since <= epoch;
  }

  private static Refusal outOfDate(EpochMember member) {
    return new Refusal(
        member.isClassic() ? ErrorCode.ILLEGAL_GENERATION : ErrorCode.STALE_MEMBER_EPOCH);
  }
}
