package dev.embeddedbroker.internal.fault;

import dev.embeddedbroker.internal.group.GroupState;
import dev.embeddedbroker.internal.group.Groups;
import dev.embeddedbroker.internal.shared.handle.MemberValue;

/**
 * Evicts a member as its commit arrives, and lets the group refuse that commit. A milder rebalance
 * would redeliver nothing: the member would commit as it gave up its partitions, or keep them and
 * its position.
 */
final class EvictCommitter extends Effect {
  private static final String NOTHING_COMES_AGAIN =
      "evicted the member, but no record comes again. The group has no commit yet and starts at the"
          + " latest record, so Kafka skips what was uncommitted, and loses what arrives before the"
          + " member is back. Let the group commit once first, or set auto.offset.reset=earliest.";

  private final Redelivery redelivery;

  EvictCommitter(Redelivery redelivery) {
    super("evict the committer");
    this.redelivery = redelivery;
  }

  @Override
  void strike(Passage passage, Rule rule) {
    Groups groups = passage.stage().domain().groups();
    ShareCommit acknowledgements = ShareCommit.of(passage);
    if (acknowledgements != null && acknowledgements.overtakeByRebalance(groups)) {
      passage.hitBy(rule);
    }
    Commit commit = Commit.of(passage.call().request(), groups.cluster());
    GroupState group = commit == null ? null : groups.find(commit.groupId());
    if (commit == null
        || group == null
        || !groups.isCoordinator(group.id(), passage.call().caller())
        || redelivery.newRecordsIn(commit) == 0) {
      return;
    }
    for (MemberValue member : group.members()) {
      if (member.memberId().equals(commit.memberId())) {
        passage.hitBy(rule);
        if (redelivery.wouldSkip(commit)) {
          rule.fault().hitInVain(NOTHING_COMES_AGAIN);
        }
        redelivery.evict(group, member);
        return;
      }
    }
  }
}
