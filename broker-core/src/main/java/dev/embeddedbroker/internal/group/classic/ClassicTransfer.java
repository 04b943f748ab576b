package dev.embeddedbroker.internal.group.classic;

import dev.embeddedbroker.internal.group.Groups;
import dev.embeddedbroker.internal.protocol.Peer;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Takes the members out of a classic group, or makes one of them, when a live group migrates. */
public final class ClassicTransfer {
  private ClassicTransfer() {}

  /**
   * A member in transit.
   *
   * @param protocols its metadata for each assignor, its favourite first
   * @param peer its last connection
   */
  public record Migrant(
      String id,
      @Nullable String instanceId,
      String clientId,
      String host,
      int sessionTimeout,
      int rebalanceTimeout,
      Map<String, byte[]> protocols,
      ByteBuffer assignment,
      @Nullable Peer peer) {}

  public static List<Migrant> membersOf(ClassicGroup group) {
    return group.roster.members().stream()
        .map(
            member ->
                new Migrant(
                    member.id,
                    member.instanceId,
                    member.clientId,
                    member.host,
                    member.sessionTimeoutMillis,
                    member.rebalanceTimeoutMillis,
                    member.protocols,
                    ByteBuffer.wrap(member.assignment),
                    member.peer))
        .toList();
  }

  /** Puts a stable classic group of consumers in the place of the group with that id. */
  public static ClassicGroup install(
      String id, Groups groups, int generation, List<Migrant> migrants) {
    ClassicGroup group = new ClassicGroup(id, groups);
    group.protocolType = ConsumerBytes.PROTOCOL_TYPE;
    group.generation = generation;
    for (Migrant migrant : migrants) {
      ClassicMember member =
          new ClassicMember(migrant.id, migrant.instanceId, migrant.clientId, migrant.host);
      member.protocols = migrant.protocols;
      member.subscription =
          ConsumerBytes.subscription(migrant.protocols.values().iterator().next());
      member.sessionTimeoutMillis = migrant.sessionTimeout;
      member.rebalanceTimeoutMillis = migrant.rebalanceTimeout;
      member.peer = migrant.peer;
      member.assign(migrant.assignment.array());
      group.roster.add(member);
      group.sessions.renew(member);
    }
    group.protocolName = group.roster.electProtocol();
    group.noteSubscriptions();
    List.of(Phase.PREPARING_REBALANCE, Phase.COMPLETING_REBALANCE, Phase.STABLE)
        .forEach(group::moveTo);
    groups.put(group);
    group.persist();
    return group;
  }

  /** Goes on with a rebalance whose cause the listeners have heard already. */
  public static void resumeRebalance(ClassicGroup group) {
    group.rebalance.startOrContinue();
  }
}
