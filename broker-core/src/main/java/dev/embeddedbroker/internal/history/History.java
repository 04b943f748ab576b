package dev.embeddedbroker.internal.history;

import dev.embeddedbroker.Api;
import dev.embeddedbroker.PartitionId;
import dev.embeddedbroker.Rebalance;
import dev.embeddedbroker.RebalanceCause;
import dev.embeddedbroker.internal.api.Call;
import dev.embeddedbroker.internal.api.CallListener;
import dev.embeddedbroker.internal.api.Domain;
import dev.embeddedbroker.internal.api.Outcome;
import dev.embeddedbroker.internal.cluster.ClusterListener;
import dev.embeddedbroker.internal.cluster.ClusterTopic;
import dev.embeddedbroker.internal.group.GroupListener;
import dev.embeddedbroker.internal.group.GroupState;
import dev.embeddedbroker.internal.shared.handle.MemberValue;
import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.kafka.common.message.ConsumerGroupHeartbeatRequestData;
import org.apache.kafka.common.message.FetchRequestData;
import org.apache.kafka.common.message.FetchResponseData;
import org.apache.kafka.common.message.HeartbeatRequestData;
import org.apache.kafka.common.message.ListOffsetsRequestData;
import org.apache.kafka.common.message.ListOffsetsResponseData;
import org.apache.kafka.common.message.OffsetCommitRequestData;
import org.apache.kafka.common.message.ShareGroupHeartbeatRequestData;
import org.apache.kafka.common.message.StreamsGroupHeartbeatRequestData;
import org.apache.kafka.common.protocol.ApiMessage;
import org.jspecify.annotations.Nullable;

/**
 * Listens to the broker and keeps what reports need that the present state does not tell. A request
 * costs it a few look-ups; all else is worked out when somebody asks.
 */
public final class History implements GroupListener, CallListener, ClusterListener {
  private static final int MOST_DELETED_GROUPS = 16;
  private static final int MOST_JUMPS = 256;

  public final Map<String, GroupHistory> groups = new LinkedHashMap<>();
  public final Set<String> autoCreated = new HashSet<>();
  public final ArrayDeque<Jump> jumps = new ArrayDeque<>();

  public final Readers readers;

  /** When the broker started, or was last reset. */
  public long since;

  public boolean anyRequest;

  public final ClusterHistory cluster;

  private final Domain domain;
  private final Deliveries deliveries;
  private final Set<String> deletedGroups = new LinkedHashSet<>();
  private long clockOffset;

  public record Jump(long from, long until) {}

  public History(Domain domain) {
    this.domain = domain;
    this.cluster = new ClusterHistory(domain.time());
    domain.cluster().addListener(cluster);
    this.deliveries = new Deliveries(domain.cluster());
    this.readers = new Readers(domain.groups(), deliveries);
    this.since = domain.time().now();
  }

  public List<Rebalance> rebalances(String groupId) {
    GroupHistory group = groups.get(groupId);
    long now = domain.time().now();
    return group == null
        ? List.of()
        : group.rebalances.stream().<Rebalance>map(each -> each.value(now)).toList();
  }

  public void clockJumped() {
    if (domain.time().offset() == clockOffset) {
      return;
    }
    long now = domain.time().now();
    jumps.add(new Jump(now - (domain.time().offset() - clockOffset), now));
    clockOffset = domain.time().offset();
    if (jumps.size() > MOST_JUMPS) {
      jumps.remove();
    }
  }

  @Override
  public void rebalanceTriggered(
      GroupState group, RebalanceCause cause, @Nullable MemberValue member) {
    of(group.id()).triggered(group, cause, member);
  }

  @Override
  public void memberRejoined(GroupState group, String memberId) {
    of(group.id()).rejoined(memberId);
  }

  @Override
  public void ownershipChanged(GroupState group, MemberValue member) {
    of(group.id()).owns(member);
  }

  @Override
  public void rebalanceFinished(GroupState group, int generation) {
    of(group.id()).finished(group);
  }

  @Override
  public void offsetsCommitted(String groupId, Map<PartitionId, Long> offsets) {
    GroupHistory group = of(groupId);
    long now = domain.time().now();
    offsets.forEach((partition, offset) -> group.partition(partition).commits.add(now, offset));
  }

  /** Its past stays for a while: a jump of the clock can expire the group that a test is about. */
  @Override
  public void groupDeleted(String groupId) {
    GroupHistory group = groups.get(groupId);
    if (group != null) {
      group.reconcile(List.of());
      deletedGroups.add(groupId);
      if (deletedGroups.size() > MOST_DELETED_GROUPS) {
        forget(deletedGroups.iterator().next());
      }
    }
  }

  @Override
  public void arrived(Call<?, ?> call) {
    anyRequest = true;
    if (call.api() == Api.FETCH && call.request() instanceof FetchRequestData request) {
      readers.fetching(call.caller().clientId(), request);
    }
  }

  @Override
  public void served(Call<?, ?> call, Outcome outcome) {
    ApiMessage request = call.request();
    ApiMessage response = outcome.response();
    if (response == null) {
      return;
    }
    // By the API first, so that no class is loaded for a kind of request that never comes.
    Api api = call.api();
    if (api == Api.FETCH) {
      deliveries.fetched(
          call.caller(),
          (FetchRequestData) request,
          (FetchResponseData) response,
          domain.time().now());
    } else if (api == Api.LIST_OFFSETS) {
      readers.listed(
          call.caller().clientId(),
          (ListOffsetsRequestData) request,
          (ListOffsetsResponseData) response);
    } else if (api == Api.OFFSET_COMMIT && request instanceof OffsetCommitRequestData commit) {
      heardFrom(commit.groupId(), commit.memberId());
    } else if (api == Api.HEARTBEAT && request instanceof HeartbeatRequestData beat) {
      heardFrom(beat.groupId(), beat.memberId());
    } else if (api == Api.CONSUMER_GROUP_HEARTBEAT
        && request instanceof ConsumerGroupHeartbeatRequestData beat) {
      heardFrom(beat.groupId(), beat.memberId());
    } else if (api == Api.SHARE_GROUP_HEARTBEAT
        && request instanceof ShareGroupHeartbeatRequestData beat) {
      heardFrom(beat.groupId(), beat.memberId());
    } else if (api == Api.STREAMS_GROUP_HEARTBEAT
        && request instanceof StreamsGroupHeartbeatRequestData beat) {
      heardFrom(beat.groupId(), beat.memberId());
    }
  }

  @Override
  public void journalCleared() {
    since = domain.time().now();
    List.copyOf(deletedGroups).forEach(this::forget);
    groups.values().forEach(GroupHistory::forgetPast);
    readers.forgetPast();
    jumps.clear();
    cluster.clear();
  }

  @Override
  public void topicAutoCreated(ClusterTopic topic) {
    autoCreated.add(topic.name());
  }

  @Override
  public void topicDeleted(ClusterTopic topic) {
    autoCreated.remove(topic.name());
    readers.topicDeleted(topic.name());
    groups.values().forEach(group -> group.topicDeleted(topic.name()));
  }

  private void heardFrom(String groupId, String memberId) {
    GroupHistory group = groups.get(groupId);
    MemberHistory member = group == null ? null : group.members.get(memberId);
    if (member != null) {
      member.heardAt = domain.time().now();
    }
  }

  private GroupHistory of(String groupId) {
    deletedGroups.remove(groupId);
    GroupHistory group = groups.get(groupId);
    if (group == null) {
      group = new GroupHistory(groupId, domain.groups(), deliveries);
      groups.put(groupId, group);
    }
    return group;
  }

  private void forget(String groupId) {
    deletedGroups.remove(groupId);
    Objects.requireNonNull(groups.remove(groupId)).partitions.values().forEach(deliveries::unwatch);
  }
}
