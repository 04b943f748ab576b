package dev.embeddedbroker.internal.trial;

import dev.embeddedbroker.Api;
import dev.embeddedbroker.internal.api.Call;
import dev.embeddedbroker.internal.api.Outcome;
import dev.embeddedbroker.internal.group.GroupState;
import dev.embeddedbroker.internal.group.Groups;
import dev.embeddedbroker.internal.group.MemberValue;
import dev.embeddedbroker.internal.schedule.Sighting;
import dev.embeddedbroker.internal.schedule.Step;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.kafka.common.message.ConsumerGroupHeartbeatRequestData;
import org.apache.kafka.common.message.ConsumerGroupHeartbeatResponseData;
import org.apache.kafka.common.message.HeartbeatResponseData;

/** What one instance has done in a run, or the whole application if it has no instances. */
final class Conduct {
  final Map<String, Set<String>> clientIdsByGroup = new LinkedHashMap<>();
  int requests;
  int fetches;
  int joins;
  int commits;

  /** How often it has been told that its partitions change. */
  int rebalanceNotices;

  long fetchedAt;
  long steppedAt;

  void arrived(Call<?, ?> call, long now) {
    requests++;
    Api api = call.api();
    if (api == Api.FETCH) {
      fetches++;
      fetchedAt = now;
    }
    boolean joining =
        api == Api.JOIN_GROUP
            || (call.request() instanceof ConsumerGroupHeartbeatRequestData beat
                && beat.memberEpoch() == 0);
    if (joining) {
      joins++;
      rebalanceNotices++;
    }
    if (joining || isHeartbeat(api) || api == Api.OFFSET_COMMIT) {
      call.subject()
          .groups()
          .forEach(
              id ->
                  clientIdsByGroup
                      .computeIfAbsent(id, same -> new HashSet<>())
                      .add(call.caller().clientId()));
    }
  }

  void answered(Outcome outcome) {
    if ((outcome.response() instanceof HeartbeatResponseData classic && classic.errorCode() != 0)
        || (outcome.response() instanceof ConsumerGroupHeartbeatResponseData beat
            && (beat.errorCode() != 0 || beat.assignment() != null))) {
      rebalanceNotices++;
    }
  }

  void stepped(List<Sighting> steps, long now) {
    for (Sighting each : steps) {
      steppedAt = now;
      commits += each.step().kind() == Step.Kind.COMMIT ? 1 : 0;
    }
  }

  /** The groups in which it is a member now. */
  List<GroupState> groups(Groups all) {
    return clientIdsByGroup.keySet().stream()
        .map(all::find)
        .filter(Objects::nonNull)
        .filter(group -> !membersOf(group).isEmpty())
        .toList();
  }

  List<MemberValue> membersOf(GroupState group) {
    Set<String> clientIds = clientIdsByGroup.getOrDefault(group.id(), Set.of());
    return group.members().stream()
        .filter(member -> clientIds.contains(member.clientId()))
        .toList();
  }

  boolean isStableIn(List<String> groupIds, Groups all) {
    return groupIds.stream()
        .map(all::find)
        .allMatch(group -> group != null && group.isStable() && !membersOf(group).isEmpty());
  }

  static boolean isHeartbeat(Api api) {
    return api == Api.HEARTBEAT
        || api == Api.CONSUMER_GROUP_HEARTBEAT
        || api == Api.STREAMS_GROUP_HEARTBEAT;
  }
}
