package dev.embeddedbroker.internal.fetch.share;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.cluster.ClusterTopic;
import dev.embeddedbroker.internal.cluster.Partition;
import dev.embeddedbroker.internal.group.Groups;
import dev.embeddedbroker.internal.group.epoch.PartitionKey;
import dev.embeddedbroker.internal.group.share.AcquireRequest;
import dev.embeddedbroker.internal.group.share.Delivery;
import dev.embeddedbroker.internal.group.share.ShareGroup;
import dev.embeddedbroker.internal.group.share.ShareGroups;
import dev.embeddedbroker.internal.group.share.SharePartition;
import dev.embeddedbroker.internal.protocol.Refusal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.kafka.common.message.ShareFetchRequestData;
import org.apache.kafka.common.message.ShareFetchResponseData;

/**
 * One share fetch, from when its acknowledgements are applied until it is answered or abandoned.
 */
public final class ShareFetch {
  /**
   * How long a fetch that finds nothing waits at most. Its consumer can send no close meanwhile.
   */
  private static final int LONGEST_EMPTY_WAIT_MILLIS = 25;

  private static final byte RECORD_LIMIT_MODE = 1;

  private final ShareFetches fetches;
  private final Groups groups;
  private final ShareSession session;
  private final int sessionEpoch;
  private final ShareFetchRequestData request;
  private final int maxBytes;
  private final Map<PartitionKey, Acknowledgements.Verdict> verdicts;
  private final java.util.function.Consumer<ShareFetchResponseData> answer;
  private final List<SharePartition> sources = new ArrayList<>();
  private final Map<PartitionKey, ErrorCode> refused = new LinkedHashMap<>();
  private final Runnable watcher = this::wake;
  private final Object emptyWait = new Object();
  private boolean waiting = true;

  ShareFetch(
      ShareFetches fetches,
      Groups groups,
      ShareSession session,
      ShareFetchRequestData request,
      Map<PartitionKey, Acknowledgements.Verdict> verdicts,
      java.util.function.Consumer<ShareFetchResponseData> answer) {
    this.fetches = fetches;
    this.groups = groups;
    this.session = session;
    this.sessionEpoch = session.nextEpoch();
    this.request = request;
    this.maxBytes =
        Math.min(
            request.maxBytes(),
            Math.min(
                groups.configs().broker().getInt("fetch.max.bytes"),
                session.peer.fetchAllowance()));
    this.verdicts = verdicts;
    this.answer = answer;
  }

  /** Answers with whatever is there. */
  public void answerNow() {
    if (waiting) {
      abandon();
      answer.accept(respond());
    }
  }

  public void answerIfEmpty() {
    if (sources.stream().filter(this::isOpen).allMatch(source -> source.bytesAvailable() == 0)) {
      answerNow();
    }
  }

  public void abandon() {
    waiting = false;
    List.of(this, watcher, emptyWait).forEach(groups.time()::cancel);
    for (SharePartition source : sources) {
      source.unwatch(watcher);
      fetches.unpark(source.partition(), this);
    }
  }

  /** Finds the partitions, and then answers or waits. */
  void begin(Predicate<String> mayRead) {
    int epoch = request.shareSessionEpoch();
    if (epoch != ShareSession.CLOSE && !request.isRenewAck()) {
      session.partitions.forEach((key, topicName) -> resolve(key, topicName, mayRead));
      // Each fetch begins with another partition, so that none is starved.
      Collections.rotate(sources, -epoch);
    }
    if (sources.isEmpty() || request.maxWaitMs() <= 0 || isReady()) {
      answerNow();
      return;
    }
    for (SharePartition source : sources) {
      source.watch(watcher);
      fetches.park(source.partition(), this);
    }
    groups.time().scheduleInRealTime(this, request.maxWaitMs(), this::answerNow);
    if (!groups.configs().kafkaDefaults()) {
      groups.time().scheduleInRealTime(emptyWait, LONGEST_EMPTY_WAIT_MILLIS, this::answerIfEmpty);
    }
  }

  // Not at once: in the middle of a jump of the clock, the rest of it would use up the new locks.
  void wake() {
    if (!groups.time().isScheduled(watcher)) {
      groups
          .time()
          .scheduleInRealTime(
              watcher,
              0,
              () -> {
                if (isReady()) {
                  answerNow();
                }
              });
    }
  }

  private void resolve(PartitionKey key, String topicName, Predicate<String> mayRead) {
    ClusterTopic topic = groups.cluster().topic(key.topicId());
    Partition partition = topic == null ? null : topic.partition(key.index());
    if (topicName.isEmpty()) {
      refused.put(key, ErrorCode.UNKNOWN_TOPIC_ID);
    } else if (!mayRead.test(topicName)) {
      refused.put(key, ErrorCode.TOPIC_AUTHORIZATION_FAILED);
    } else if (partition == null) {
      refused.put(key, ErrorCode.UNKNOWN_TOPIC_OR_PARTITION);
    } else if (request.maxRecords() != 0 && maxBytes != 0) {
      try {
        sources.add(load(partition));
      } catch (Refusal refusal) {
        refused.put(key, refusal.error());
      }
    }
  }

  private SharePartition load(Partition partition) {
    if (partition.leader() != session.key.nodeId()) {
      throw new Refusal(ErrorCode.NOT_LEADER_OR_FOLLOWER);
    }
    SharePartition source =
        ShareGroups.partitionOf(groups, session.key.groupId(), ShareGroup.keyOf(partition));
    if (source == null) {
      throw new Refusal(ErrorCode.UNKNOWN_SERVER_ERROR);
    }
    source.load();
    return source;
  }

  private boolean isOpen(SharePartition source) {
    return source.isLoadedOn(session.key.nodeId()) && source.hasRoom();
  }

  private boolean isReady() {
    List<SharePartition> open = sources.stream().filter(this::isOpen).toList();
    long bytes = 0;
    for (SharePartition source : open) {
      if (source.isOutOfRange()) {
        return true;
      }
      bytes += Math.min(source.bytesAvailable(), bytesEach(open));
    }
    return !open.isEmpty() && bytes >= Math.min(request.minBytes(), maxBytes);
  }

  private int bytesEach(List<SharePartition> open) {
    return Math.max(1, maxBytes / open.size());
  }

  private ShareFetchResponseData respond() {
    ShareAnswer out = new ShareAnswer(groups.cluster(), session.peer);
    int lockMillis = fetches.lockMillis(session.key.groupId());
    boolean incremental = request.shareSessionEpoch() > ShareSession.OPEN;
    if (incremental && session.nextEpoch() != sessionEpoch) {
      // Another connection has used the session while this fetch waited.
      return out.finish(verdicts, lockMillis)
          .setErrorCode(ErrorCode.INVALID_SHARE_SESSION_EPOCH.code());
    }
    refused.putAll(fetches.takeImposed(session.peer));
    List<SharePartition> open =
        sources.stream()
            .filter(
                source ->
                    isOpen(source) && !refused.containsKey(ShareGroup.keyOf(source.partition())))
            .toList();
    long acquired = 0;
    for (SharePartition source : open) {
      Delivery delivery =
          source.acquire(
              new AcquireRequest(
                  session.key.memberId(),
                  request.maxRecords() - acquired,
                  request.batchSize(),
                  request.shareAcquireMode() == RECORD_LIMIT_MODE,
                  bytesEach(open),
                  acquired == 0));
      acquired += delivery.offsetCount();
      out.deliver(ShareGroup.keyOf(source.partition()), delivery);
    }
    refused.forEach(out::refuse);
    if (incremental) {
      out.keepOnlyNews(session);
    }
    return out.finish(verdicts, lockMillis);
  }
}
