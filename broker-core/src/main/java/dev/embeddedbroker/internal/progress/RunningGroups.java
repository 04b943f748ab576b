package dev.embeddedbroker.internal.progress;

import dev.embeddedbroker.Api;
import dev.embeddedbroker.internal.api.Call;
import dev.embeddedbroker.internal.group.GroupState;
import dev.embeddedbroker.internal.group.Groups;
import dev.embeddedbroker.internal.protocol.Caller;
import dev.embeddedbroker.internal.protocol.Peer;
import dev.embeddedbroker.internal.shared.wait.Backlog;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.kafka.common.message.ConsumerGroupHeartbeatRequestData;
import org.apache.kafka.common.message.ShareGroupHeartbeatRequestData;
import org.apache.kafka.common.message.StreamsGroupHeartbeatRequestData;

/**
 * Which groups have a consumer that is alive. The list of members does not tell: one that has
 * closed can stay on it for a whole session, and one that was evicted is about to come back.
 */
final class RunningGroups {
  // A client backs off for up to a second before it connects again, and again before it asks.
  private static final long RETURN_MILLIS = 3000;
  private static final int MOST_EXPECTED = 10_000;

  private static final String CONSUMER = "consumer-";

  private final Map<String, Map<Peer, String>> clientIdsByGroup = new HashMap<>();
  private final Map<Client, Long> expectedSince = new LinkedHashMap<>();

  private final Groups groups;
  private long leadersChangedAt = Long.MIN_VALUE;
  private boolean anyHasRun;

  private record Client(String groupId, String clientId) {}

  RunningGroups(Groups groups) {
    this.groups = groups;
  }

  Set<String> connected() {
    return clientIdsByGroup.keySet();
  }

  /** The groups that a client is looking for, or has been dropped from by the broker. */
  Set<String> expected() {
    long now = now();
    expectedSince
        .entrySet()
        .removeIf(
            entry ->
                now > Math.max(entry.getValue(), leadersChangedAt) + RETURN_MILLIS
                    && (groups.find(entry.getKey().groupId) == null
                        || groups.hasCoordinator(entry.getKey().groupId)));
    return expectedSince.keySet().stream().map(Client::groupId).collect(Collectors.toSet());
  }

  // A Java consumer with no client id of its own is named "consumer-GROUP-N".
  private void noteConnection(String clientId) {
    int dash = clientId.lastIndexOf('-');
    if (clientId.startsWith(CONSUMER) && dash > CONSUMER.length()) {
      noteArrival(clientId.substring(CONSUMER.length(), dash), clientId);
    }
  }

  private void noteArrival(String groupId, String clientId) {
    GroupState group = groups.find(groupId);
    if (group == null || !hasMember(group, clientId)) {
      groups.arrivals().expect(groupId, clientId);
    }
  }

  boolean anyHasRun() {
    return anyHasRun;
  }

  void arrived(Call<?, ?> call) {
    Caller caller = call.caller();
    if (call.api() == Api.API_VERSIONS) {
      noteConnection(caller.clientId());
    }
    for (String groupId : call.subject().groups()) {
      if (call.api() == Api.FIND_COORDINATOR) {
        noteArrival(groupId, caller.clientId());
      } else if (isMembership(call.api())) {
        groups.arrivals().joined(groupId, caller.clientId());
      } else {
        groups.arrivals().forget(groupId, caller.clientId());
      }
      if (Backlog.isTestGroup(groupId)) {
        continue;
      }
      if (!expectedSince.isEmpty()) {
        expectedSince.remove(new Client(groupId, caller.clientId()));
      }
      if (call.api() == Api.FIND_COORDINATOR) {
        expect(groupId, caller.clientId());
      } else if (leaves(call)) {
        disconnect(groupId, caller.peer());
      } else if (isMembership(call.api()) || isFromAMember(call, groupId)) {
        connect(groupId, caller);
      }
    }
  }

  void dropped(Predicate<Peer> chosen) {
    clientIdsByGroup.forEach(
        (groupId, clientIds) ->
            clientIds.forEach(
                (peer, clientId) -> {
                  if (chosen.test(peer)) {
                    expect(groupId, clientId);
                  }
                }));
  }

  void gone(Predicate<Peer> chosen) {
    clientIdsByGroup.values().forEach(clientIds -> clientIds.keySet().removeIf(chosen));
    clientIdsByGroup.values().removeIf(Map::isEmpty);
  }

  void leaderChanged() {
    leadersChangedAt = now();
  }

  private void connect(String groupId, Caller caller) {
    anyHasRun = true;
    Peer peer = caller.peer();
    if (clientIdsByGroup
            .computeIfAbsent(groupId, id -> new HashMap<>())
            .put(peer, caller.clientId())
        == null) {
      peer.whenClosed(new Disconnection(this, groupId, peer));
    }
  }

  // A value, so that a connection which joins and leaves without end registers only one.
  private record Disconnection(RunningGroups owner, String groupId, Peer peer) implements Runnable {
    @Override
    public void run() {
      owner.disconnect(groupId, peer);
    }
  }

  private void disconnect(String groupId, Peer peer) {
    clientIdsByGroup.computeIfPresent(
        groupId,
        (id, clientIds) -> {
          clientIds.remove(peer);
          return clientIds.isEmpty() ? null : clientIds;
        });
  }

  private void expect(String groupId, String clientId) {
    expectedSince.put(new Client(groupId, clientId), now());
    if (expectedSince.size() > MOST_EXPECTED) {
      expectedSince.remove(expectedSince.keySet().iterator().next());
    }
  }

  // A member that has connected again may commit seconds before its next heartbeat.
  private boolean isFromAMember(Call<?, ?> call, String groupId) {
    GroupState group = groups.find(groupId);
    return call.api() == Api.OFFSET_COMMIT
        && group != null
        && !clientIdsByGroup.getOrDefault(groupId, Map.of()).containsKey(call.caller().peer())
        && hasMember(group, call.caller().clientId());
  }

  private static boolean hasMember(GroupState group, String clientId) {
    return group.members().stream().anyMatch(member -> member.clientId().equals(clientId));
  }

  private static boolean isMembership(Api api) {
    return api == Api.JOIN_GROUP
        || api == Api.HEARTBEAT
        || api == Api.CONSUMER_GROUP_HEARTBEAT
        || api == Api.SHARE_GROUP_HEARTBEAT
        || api == Api.STREAMS_GROUP_HEARTBEAT;
  }

  // By the API first, so that no class is loaded for a kind of request that never comes.
  private static boolean leaves(Call<?, ?> call) {
    Api api = call.api();
    return api == Api.LEAVE_GROUP
        || (api == Api.CONSUMER_GROUP_HEARTBEAT
            && ((ConsumerGroupHeartbeatRequestData) call.request()).memberEpoch() < 0)
        || (api == Api.SHARE_GROUP_HEARTBEAT
            && ((ShareGroupHeartbeatRequestData) call.request()).memberEpoch() < 0)
        || (api == Api.STREAMS_GROUP_HEARTBEAT
            && ((StreamsGroupHeartbeatRequestData) call.request()).memberEpoch() < 0);
  }

  private long now() {
    return groups.time().real().elapsedMillis();
  }
}
