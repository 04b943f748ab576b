package dev.embeddedbroker.internal.group.consumer;

import dev.embeddedbroker.internal.group.Groups;
import dev.embeddedbroker.internal.group.classic.ClassicGroup;
import dev.embeddedbroker.internal.group.classic.ClassicTransfer;
import dev.embeddedbroker.internal.group.classic.ClassicTransfer.MigratingMember;
import dev.embeddedbroker.internal.group.classic.ConsumerBytes;
import dev.embeddedbroker.internal.group.epoch.PartitionKey;
import dev.embeddedbroker.internal.protocol.Refusal;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.message.ConsumerProtocolAssignment;
import org.apache.kafka.common.message.ConsumerProtocolSubscription;

/**
 * Turns a live classic group into a consumer group when the first member of that protocol joins,
 * and back when the last has gone, as far as {@code group.consumer.migration.policy} allows.
 */
final class Migration {
  private Migration() {}

  static boolean isDisabled(Groups groups) {
    return policy(groups).equals("disabled");
  }

  /** Gives a new group the members of a classic one, which is left as it was. */
  static void upgrade(ClassicGroup classic, ConsumerGroup group) {
    if (!allows(group.groups, "upgrade")) {
      throw cannotUpgrade(group, "online upgrade is disabled");
    }
    if (!classic.protocolType().equals(ConsumerBytes.PROTOCOL_TYPE)) {
      throw cannotUpgrade(group, "the group does not use the consumer embedded protocol");
    }
    List<MigratingMember> migrating = ClassicTransfer.membersOf(classic);
    if (migrating.size() > group.maxSize()) {
      throw cannotUpgrade(group, "the group size exceeds the consumer group maximum size");
    }
    int generation = classic.stored().generation();
    Map<ConsumerMember, MigratingMember> members = new LinkedHashMap<>();
    for (MigratingMember source : migrating) {
      ConsumerMember member = new ConsumerMember(source.id(), group.groups.time());
      member.timers.heardFrom(source.peer());
      group.membership.setProfile(member, profileOf(source, group), topic -> false);
      members.put(member, source);
    }
    group.rebalancer.resumeAt(generation, !classic.isStable());
    members.forEach(
        (member, source) -> {
          Set<PartitionKey> partitions = new HashSet<>(partitionsOf(source, group));
          // A classic leader may give a partition to two members, which no assignor here expects.
          partitions.removeIf(group.roster::isHeld);
          member.reported = partitions;
          group.assignment.setTarget(member, partitions);
          group.assignment.setProgress(member, Progress.settled(generation, partitions));
        });
  }

  static boolean mayDowngrade(ConsumerGroup group) {
    return !group.isEmpty()
        && group.roster.all().stream().allMatch(ConsumerMember::isClassic)
        && allows(group.groups, "downgrade")
        && group.roster.size() <= group.groups.configs().broker().getInt("group.max.size");
  }

  static void downgrade(ConsumerGroup group, boolean rebalance) {
    List<MigratingMember> migrating = new ArrayList<>();
    for (ConsumerMember member : group.roster.all()) {
      Profile profile = member.profile;
      // Until a rebalance ends a member holds its old partitions, and an upgrade must find them
      // taken.
      Set<PartitionKey> partitions = rebalance ? member.progress.held() : group.targetOf(member);
      migrating.add(
          new MigratingMember(
              member.id(),
              profile.instanceId(),
              profile.clientId(),
              profile.host(),
              ClassicBytes.metadataOf(member).sessionTimeoutMs(),
              profile.rebalanceTimeout(),
              ClassicBytes.protocolsOf(member),
              ByteBuffer.wrap(ClassicBytes.assignment(member, group.topics.named(partitions))),
              member.timers.peer()));
    }
    group.deleted();
    ClassicGroup classic =
        ClassicTransfer.install(group.id(), group.groups, group.epoch(), migrating);
    if (rebalance) {
      ClassicTransfer.resumeRebalance(classic);
    } else if (group.rebalancer.isUnderWay()) {
      group.groups.listeners().rebalanceFinished(classic, group.epoch());
    }
  }

  private static Profile profileOf(MigratingMember source, ConsumerGroup group) {
    ConsumerProtocolSubscription subscription =
        ClassicBytes.subscription(source.protocols().values().iterator().next());
    if (subscription == null) {
      throw malformed(group);
    }
    return new Profile(
        source.instanceId(),
        ClassicBytes.rackOf(subscription, null),
        source.clientId(),
        source.host(),
        source.rebalanceTimeout(),
        Profile.setOf(subscription.topics()),
        "",
        null,
        ClassicBytes.metadata(source.sessionTimeout(), source.protocols()));
  }

  private static Set<PartitionKey> partitionsOf(MigratingMember source, ConsumerGroup group) {
    if (!source.assignment().hasRemaining()) {
      return Set.of();
    }
    ConsumerProtocolAssignment assignment = ConsumerBytes.assignment(source.assignment().array());
    if (assignment == null) {
      throw malformed(group);
    }
    if (assignment.userData() != null && assignment.userData().hasRemaining()) {
      throw cannotUpgrade(
          group,
          "an unsupported custom assignor is in use. Please refer to the documentation or switch to a default assignor before re-attempting the upgrade");
    }
    return group.topics.keysOf(ConsumerBytes.partitionsOf(assignment));
  }

  private static boolean allows(Groups groups, String direction) {
    return List.of(direction, "bidirectional").contains(policy(groups));
  }

  private static String policy(Groups groups) {
    return groups
        .configs()
        .broker()
        .getString("group.consumer.migration.policy")
        .toLowerCase(Locale.ROOT);
  }

  private static Refusal malformed(ConsumerGroup group) {
    return cannotUpgrade(group, "the embedded consumer protocol is malformed");
  }

  private static Refusal cannotUpgrade(ConsumerGroup group, String reason) {
    return ConsumerGroups.notFound(
        "Cannot upgrade classic group "
            + group.id()
            + " to consumer group because "
            + reason
            + ".");
  }
}
