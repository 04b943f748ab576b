package dev.embeddedbroker.internal.history;

import dev.embeddedbroker.RebalanceCause;
import dev.embeddedbroker.internal.group.GroupListener;
import dev.embeddedbroker.internal.group.GroupState;
import dev.embeddedbroker.internal.logging.UserLog;
import dev.embeddedbroker.internal.shared.handle.MemberValue;
import dev.embeddedbroker.internal.shared.text.Words;
import org.jspecify.annotations.Nullable;

/** Tells the user's log how groups change. */
public final class GroupLog implements GroupListener {
  private final UserLog log;

  public GroupLog(UserLog log) {
    this.log = log;
  }

  @Override
  public void rebalanceTriggered(
      GroupState group, RebalanceCause cause, @Nullable MemberValue member) {
    if (log.logger().isDebugEnabled()) {
      log.logger()
          .debug(
              "Group {} rebalances: {}{}",
              Words.quoted(group.id()),
              cause,
              member == null ? "" : ", " + Words.name(member));
    }
  }

  @Override
  public void ownershipChanged(GroupState group, MemberValue member) {
    if (log.logger().isDebugEnabled()) {
      log.logger()
          .debug(
              "In group {}, {} has {}",
              Words.quoted(group.id()),
              Words.name(member),
              Words.partitions(member.assignment()));
    }
  }

  @Override
  public void rebalanceFinished(GroupState group, int generation) {
    if (log.logger().isDebugEnabled()) {
      log.logger()
          .debug(
              "Group {} is {} in generation {}, with {}",
              Words.quoted(group.id()),
              group.stateName(),
              generation,
              Words.count(group.members().size(), "member"));
    }
  }
}
