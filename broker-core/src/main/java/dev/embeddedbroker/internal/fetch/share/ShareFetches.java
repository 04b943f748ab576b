package dev.embeddedbroker.internal.fetch.share;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.cluster.ClusterListener;
import dev.embeddedbroker.internal.cluster.ClusterTopic;
import dev.embeddedbroker.internal.cluster.Partition;
import dev.embeddedbroker.internal.group.GroupState;
import dev.embeddedbroker.internal.group.Groups;
import dev.embeddedbroker.internal.group.epoch.PartitionKey;
import dev.embeddedbroker.internal.group.share.ShareGroup;
import dev.embeddedbroker.internal.group.share.SharePartition;
import dev.embeddedbroker.internal.log.Batch;
import dev.embeddedbroker.internal.protocol.Caller;
import dev.embeddedbroker.internal.protocol.Peer;
import dev.embeddedbroker.internal.protocol.Refusal;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.function.Predicate;
import org.apache.kafka.common.message.ShareAcknowledgeRequestData;
import org.apache.kafka.common.message.ShareAcknowledgeResponseData;
import org.apache.kafka.common.message.ShareFetchRequestData;
import org.apache.kafka.common.message.ShareFetchResponseData;

/** Serves share sessions: their acknowledgements, and their fetches, which it parks and wakes. */
public final class ShareFetches implements ClusterListener {
  private final Map<Partition, Set<ShareFetch>> parkedOn = new HashMap<>();
  private final Map<Peer, Map<PartitionKey, ErrorCode>> imposed = new WeakHashMap<>();
  private final Groups groups;
  private final ShareSessions sessions;

  public ShareFetches(Groups groups) {
    this.groups = groups;
    this.sessions = new ShareSessions(groups);
  }

  /** Applies the request's acknowledgements, and starts its fetch. The answer may come at once. */
  public ShareFetch start(
      ShareFetchRequestData request,
      Caller caller,
      Predicate<String> mayRead,
      java.util.function.Consumer<ShareFetchResponseData> answer) {
    Acknowledgements acknowledgements = Acknowledgements.of(request);
    int epoch = request.shareSessionEpoch();
    if (epoch == ShareSession.OPEN && !acknowledgements.isEmpty()) {
      throw new Refusal(ErrorCode.INVALID_REQUEST);
    }
    var key = new ShareSession.Key(caller.nodeId(), request.groupId(), request.memberId());
    ShareSession session =
        epoch == ShareSession.OPEN ? sessions.open(key, caller.peer()) : resume(key, epoch);
    if (epoch != ShareSession.CLOSE) {
      update(session, request, acknowledgements.byPartition().keySet());
    }
    ShareFetch fetch =
        new ShareFetch(
            this,
            groups,
            session,
            request,
            acknowledgements.isEmpty() ? Map.of() : acknowledgements.apply(groups, key, mayRead),
            answer);
    if (epoch == ShareSession.CLOSE) {
      sessions.close(session);
    }
    fetch.begin(mayRead);
    return fetch;
  }

  public ShareAcknowledgeResponseData acknowledge(
      ShareAcknowledgeRequestData request, Caller caller, Predicate<String> mayRead) {
    int epoch = request.shareSessionEpoch();
    if (epoch == ShareSession.OPEN) {
      throw new Refusal(ErrorCode.INVALID_SHARE_SESSION_EPOCH);
    }
    ShareSession session =
        resume(new ShareSession.Key(caller.nodeId(), request.groupId(), request.memberId()), epoch);
    var response =
        new ShareAcknowledgeResponseData()
            .setAcquisitionLockTimeoutMs(lockMillis(request.groupId()));
    Acknowledgements.of(request)
        .apply(groups, session.key, mayRead)
        .forEach(
            (key, verdict) ->
                ShareEntries.entriesOf(response, key)
                    .add(
                        new ShareAcknowledgeResponseData.PartitionData()
                            .setPartitionIndex(key.index())
                            .setErrorCode(verdict.error().code())
                            .setErrorMessage(verdict.message())));
    if (epoch == ShareSession.CLOSE) {
      sessions.close(session);
    }
    return response;
  }

  /** The client ids of those who have a session on the node. */
  public Set<String> clientsOf(int nodeId) {
    return sessions.clientsOf(nodeId);
  }

  /** Every partition that the request is about: those it names, and those of its session. */
  public Set<PartitionKey> keysOf(ShareFetchRequestData request, Caller caller) {
    Set<PartitionKey> keys = new LinkedHashSet<>();
    if (request.shareSessionEpoch() > ShareSession.OPEN) {
      ShareSession session =
          sessions.find(
              new ShareSession.Key(caller.nodeId(), request.groupId(), request.memberId()));
      if (session != null) {
        keys.addAll(session.partitions.keySet());
        forgotten(request).forEach(keys::remove);
      }
    }
    keys.addAll(Acknowledgements.of(request).byPartition().keySet());
    return keys;
  }

  /**
   * Makes the connection's present fetch report the error for the partitions, and lock nothing
   * there.
   */
  public void impose(Peer peer, Collection<PartitionKey> keys, ErrorCode error) {
    keys.forEach(key -> imposed.computeIfAbsent(peer, absent -> new HashMap<>()).put(key, error));
  }

  /** Answers each fetch that waits, so that its consumer asks again. */
  public void answerWaiting() {
    parkedOn.values().stream().flatMap(Set::stream).toList().forEach(ShareFetch::answerNow);
  }

  public Map<PartitionKey, ErrorCode> takeImposed(Peer peer) {
    return Objects.requireNonNullElse(imposed.remove(peer), Map.of());
  }

  @Override
  public void appended(Partition partition, Batch batch) {
    wake(partition);
  }

  @Override
  public void watermarkReleased(Partition partition) {
    wake(partition);
  }

  @Override
  public void leaderChanged(Partition partition) {
    for (GroupState group : groups.all()) {
      SharePartition shared =
          group instanceof ShareGroup share ? share.partition(ShareGroup.keyOf(partition)) : null;
      if (shared != null && !shared.isLoadedOn(partition.leader())) {
        shared.unload();
      }
    }
  }

  int lockMillis(String groupId) {
    return groups.configs().group(groupId).getInt("share.record.lock.duration.ms");
  }

  void park(Partition partition, ShareFetch fetch) {
    parkedOn.computeIfAbsent(partition, absent -> new LinkedHashSet<>()).add(fetch);
  }

  void unpark(Partition partition, ShareFetch fetch) {
    parkedOn.computeIfPresent(
        partition, (same, parked) -> parked.remove(fetch) && parked.isEmpty() ? null : parked);
  }

  private void wake(Partition partition) {
    if (!parkedOn.isEmpty()) {
      parkedOn.getOrDefault(partition, Set.of()).forEach(ShareFetch::wake);
    }
  }

  private ShareSession resume(ShareSession.Key key, int epoch) {
    ShareSession session = sessions.require(key);
    if (epoch != ShareSession.CLOSE) {
      session.advance(epoch);
    }
    return session;
  }

  private void update(
      ShareSession session, ShareFetchRequestData request, Set<PartitionKey> named) {
    boolean incremental = request.shareSessionEpoch() != ShareSession.OPEN;
    for (PartitionKey key : named) {
      ClusterTopic topic = groups.cluster().topic(key.topicId());
      if (session.partitions.putIfAbsent(key, topic == null ? "" : topic.name()) == null
          && incremental) {
        session.unreported.add(key);
      }
    }
    if (incremental) {
      for (PartitionKey key : forgotten(request)) {
        session.partitions.remove(key);
        session.unreported.remove(key);
      }
    }
  }

  private static List<PartitionKey> forgotten(ShareFetchRequestData request) {
    return request.forgottenTopicsData().stream()
        .flatMap(topic -> PartitionKey.of(topic.topicId(), topic.partitions()).stream())
        .toList();
  }
}
