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
  public record MigratingMember(
      String id,
      @Nullable String instanceId,
      String clientId,
      String host,
      int sessionTimeout,
      int rebalanceTimeout,
      Map<String, byte[]> protocols,
      ByteBuffer assignment,
      @Nullable Peer peer) {}

  public static List<MigratingMember> membersOf(ClassicGroup group) {
    return group.classicMembers().stream()
        .map(
            member ->
                new MigratingMember(
                    member.id,
                    member.instanceId,
                    member.clientId,
                    member.host,
                    member.metadata().sessionTimeoutMillis(),
                    member.metadata().rebalanceTimeoutMillis(),
                    member.metadata().protocols(),
                    ByteBuffer.wrap(member.assignment()),
                    member.peer()))
        .toList();
  }

  /** Puts a stable classic group of consumers in the place of the group with that id. */
  public static ClassicGroup install(
      String id, Groups groups, int generation, List<MigratingMember> migrating) {
    ClassicGroup group = new ClassicGroup(id, groups);
    group.resumeAt(generation, migrating.stream().map(ClassicTransfer::memberOf).toList());
    groups.put(group);
    group.persist();
    return group;
  }

  /** Goes on with a rebalance whose cause the listeners have heard already. */
  public static void resumeRebalance(ClassicGroup group) {
    group.resumeRebalance();
  }

  private static ClassicMember memberOf(MigratingMember source) {
    JoinMetadata metadata =
        new JoinMetadata(
            source.sessionTimeout,
            source.rebalanceTimeout,
            source.protocols,
            ConsumerBytes.subscription(source.protocols.values().iterator().next()));
    ClassicMember member =
        new ClassicMember(source.id, source.instanceId, source.clientId, source.host, metadata);
    member.heardFrom(source.peer);
    member.assign(source.assignment.array());
    return member;
  }
}
