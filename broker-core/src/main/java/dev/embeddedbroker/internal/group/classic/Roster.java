package dev.embeddedbroker.internal.group.classic;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.protocol.Refusal;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Who is in a classic group, who leads it, and which protocols they have in common. */
final class Roster {
  private final Map<String, ClassicMember> byId = new LinkedHashMap<>();
  private final Map<String, ClassicMember> byInstanceId = new HashMap<>();
  private final Map<String, Integer> supporters = new HashMap<>();
  private @Nullable ClassicMember leader;

  /** Null until the first member joins. It outlasts the last one. */
  private @Nullable String protocolType;

  @Nullable String protocolType() {
    return protocolType;
  }

  boolean isOfConsumers() {
    return ConsumerBytes.PROTOCOL_TYPE.equals(protocolType);
  }

  Collection<ClassicMember> members() {
    return Collections.unmodifiableCollection(byId.values());
  }

  List<ClassicMember> those(Predicate<ClassicMember> chosen) {
    return byId.values().stream().filter(chosen).toList();
  }

  @Nullable ClassicMember find(String memberId) {
    return byId.get(memberId);
  }

  @Nullable ClassicMember findStatic(@Nullable String instanceId) {
    return byInstanceId.get(instanceId);
  }

  ClassicMember require(String memberId, @Nullable String instanceId) {
    ClassicMember member = instanceId == null ? byId.get(memberId) : byInstanceId.get(instanceId);
    if (member == null) {
      throw new Refusal(ErrorCode.UNKNOWN_MEMBER_ID);
    }
    if (!member.id.equals(memberId)) {
      throw new Refusal(ErrorCode.FENCED_INSTANCE_ID);
    }
    return member;
  }

  void add(ClassicMember member, String itsProtocolType) {
    protocolType = itsProtocolType;
    put(member);
  }

  void remove(ClassicMember member) {
    byId.remove(member.id);
    byInstanceId.remove(member.instanceId);
    count(member, -1);
    if (leader == member) {
      leader = byId.isEmpty() ? null : byId.values().iterator().next();
    }
  }

  void replace(ClassicMember old, ClassicMember successor) {
    boolean led = isLeader(old);
    remove(old);
    put(successor);
    if (led) {
      leader = successor;
    }
  }

  void update(ClassicMember member, JoinMetadata metadata) {
    count(member, -1);
    member.setMetadata(metadata);
    count(member, 1);
  }

  boolean isLeader(ClassicMember member) {
    return leader == member;
  }

  @Nullable String leaderId() {
    return leader == null ? null : leader.id;
  }

  /** Makes sure that the leader is one who has rejoined, and returns whether there is any. */
  boolean electAmongRejoined() {
    if (leader != null && !leader.isAwaitingJoin()) {
      byId.values().stream()
          .filter(member -> member.isAwaitingJoin())
          .findFirst()
          .ifPresent(member -> leader = member);
    }
    return leader != null && leader.isAwaitingJoin();
  }

  boolean allSupport(String protocol) {
    return supporters.getOrDefault(protocol, 0) == byId.size();
  }

  /** Each member votes for its favourite among the protocols that all support. */
  @Nullable String electProtocol() {
    Map<String, Integer> votes = new HashMap<>();
    for (ClassicMember member : byId.values()) {
      member.metadata().protocols().keySet().stream()
          .filter(this::allSupport)
          .findFirst()
          .ifPresent(choice -> votes.merge(choice, 1, Integer::sum));
    }
    return votes.entrySet().stream()
        .max(Map.Entry.comparingByValue())
        .map(Map.Entry::getKey)
        .orElse(null);
  }

  int rebalanceTimeoutMillis() {
    return byId.values().stream()
        .mapToInt(member -> member.metadata().rebalanceTimeoutMillis())
        .max()
        .orElse(0);
  }

  private void put(ClassicMember member) {
    byId.put(member.id, member);
    if (member.instanceId != null) {
      byInstanceId.put(member.instanceId, member);
    }
    count(member, 1);
    if (leader == null) {
      leader = member;
    }
  }

  private void count(ClassicMember member, int change) {
    member
        .metadata()
        .protocols()
        .keySet()
        .forEach(name -> supporters.merge(name, change, (a, b) -> a + b == 0 ? null : a + b));
  }
}
