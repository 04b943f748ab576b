package dev.embeddedbroker.internal.group.consumer;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.group.GroupState;
import dev.embeddedbroker.internal.group.Groups;
import dev.embeddedbroker.internal.group.classic.ClassicGroup;
import dev.embeddedbroker.internal.protocol.Refusal;
import org.jspecify.annotations.Nullable;

/** Finds the consumer group that a request is for; a join makes one, or converts a classic one. */
public final class ConsumerGroups {
  private final Groups groups;

  public ConsumerGroups(Groups groups) {
    this.groups = groups;
  }

  public ConsumerGroup require(String groupId) {
    return groups.require(groupId, ConsumerGroup.class, ConsumerGroup.TYPE);
  }

  /** Refuses a heartbeat that asks for an assignor that we do not offer. */
  public void checkAssignor(@Nullable String name) {
    if (name != null) {
      Assignors.requireOffered(groups.configs().broker(), name);
    }
  }

  public Heartbeat.Answer heartbeat(String groupId, Heartbeat heartbeat) {
    if (heartbeat.isLeave()) {
      return require(groupId).heartbeats.leave(heartbeat);
    }
    GroupState existing = groups.find(groupId);
    if (heartbeat.isJoin() && (existing == null || existing instanceof ClassicGroup)) {
      return create(groupId, (ClassicGroup) existing, heartbeat).heartbeats.serve(heartbeat);
    }
    if (existing == null) {
      throw notFound("Consumer group " + groupId + " not found.");
    }
    ConsumerGroup group = require(groupId);
    group.heartbeats.check(heartbeat);
    return group.heartbeats.serve(heartbeat);
  }

  private ConsumerGroup create(String groupId, @Nullable ClassicGroup classic, Heartbeat join) {
    // A join that is refused must leave no group behind, nor take the place of one.
    Assignors.offered(groups.configs().broker());
    ConsumerGroup group = new ConsumerGroup(groups, groupId);
    if (classic != null && !classic.isEmpty()) {
      Migration.upgrade(classic, group);
    }
    group.heartbeats.check(join);
    if (classic != null) {
      classic.deleted();
    }
    groups.put(group);
    group.roster.all().forEach(group.membership::renewSession);
    return group;
  }

  static Refusal notFound(String message) {
    return new Refusal(ErrorCode.GROUP_ID_NOT_FOUND, message);
  }
}
