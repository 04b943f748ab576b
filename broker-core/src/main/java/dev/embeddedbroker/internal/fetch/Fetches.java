package dev.embeddedbroker.internal.fetch;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.cluster.Cluster;
import dev.embeddedbroker.internal.cluster.ClusterListener;
import dev.embeddedbroker.internal.cluster.ClusterTopic;
import dev.embeddedbroker.internal.cluster.Partition;
import dev.embeddedbroker.internal.config.Configs;
import dev.embeddedbroker.internal.config.Settings;
import dev.embeddedbroker.internal.group.GroupListener;
import dev.embeddedbroker.internal.group.GroupState;
import dev.embeddedbroker.internal.log.Batch;
import dev.embeddedbroker.internal.protocol.Caller;
import dev.embeddedbroker.internal.shared.handle.MemberValue;
import dev.embeddedbroker.internal.time.BrokerTime;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.kafka.common.message.FetchRequestData;
import org.apache.kafka.common.message.FetchResponseData;
import org.jspecify.annotations.Nullable;

/** Starts fetches, parks those that must wait, and wakes them when their partitions change. */
public final class Fetches implements ClusterListener, GroupListener {
  private static final int WAIT_AFTER_WORK_MILLIS = 20;

  private final boolean savesWaiting;
  private final Cluster cluster;
  private final Settings broker;
  private final BrokerTime time;
  private final Map<Integer, FetchSessions> sessionsByNode = new HashMap<>();

  /** By {@link Fetch#watched}. */
  private final Map<Object, Set<Fetch>> parkedOn = new HashMap<>();

  private Horizon horizon = Horizon.NONE;

  public Fetches(Cluster cluster, Configs configs, BrokerTime time) {
    this.savesWaiting = !configs.kafkaDefaults();
    this.cluster = cluster;
    this.broker = configs.broker();
    this.time = time;
  }

  /** The node id of the follower that fetches, or a negative number if none does. */
  public static int replicaId(FetchRequestData request, Caller caller) {
    return caller.version() >= 15 ? request.replicaState().replicaId() : request.replicaId();
  }

  /** A response with no session, in which each of the partitions has the error. */
  public static FetchResponseData failing(Collection<Cursor.Key> partitions, ErrorCode error) {
    FetchAnswer answer = new FetchAnswer();
    partitions.forEach(key -> answer.add(key, PartitionReader.failed(key.partition(), error)));
    return answer.response;
  }

  /** Starts a fetch. The answer may come before this returns. */
  public Fetch start(
      FetchRequestData request,
      Caller caller,
      Predicate<String> mayRead,
      java.util.function.Consumer<FetchResponseData> answer) {
    FetchSession closing =
        FetchSessions.onlyCloses(request) ? sessions(caller).find(request.sessionId()) : null;
    FetchSession session = sessions(caller).apply(request, caller.version() >= 13);
    long now = time.real().elapsedMillis();
    if (closing != null && closing.cutShort != null && closing.cutShort.endsAt() > now) {
      // Applications rely on a consumer's close being slower than the start of the next consumer,
      // so the close waits in place of the fetch that it would have been queued behind.
      Fetch.Wait rest = closing.cutShort;
      return begin(
          new Fetch(this, cluster, rest, closing, unsent -> answer.accept(new FetchResponseData())),
          mayRead,
          rest.endsAt() - now);
    }
    session.cutShort = null;
    Fetch.Wait wait =
        new Fetch.Wait(Fetcher.of(request, caller, broker, horizon), now + request.maxWaitMs());
    return begin(
        new Fetch(this, cluster, wait, session, answer), mayRead, waitOf(request, session));
  }

  private Fetch begin(Fetch fetch, Predicate<String> mayRead, long waitMillis) {
    fetch.begin(mayRead);
    if (waitMillis <= 0) {
      fetch.answerNow();
    }
    if (fetch.isWaiting()) {
      for (Object watched : fetch.watched()) {
        parkedOn.computeIfAbsent(watched, absent -> new LinkedHashSet<>()).add(fetch);
      }
      time.scheduleInRealTime(fetch, waitMillis, fetch::expire);
    }
    return fetch;
  }

  /** Every partition that the request would read: those it names, and those of its session. */
  public Set<Cursor.Key> keysOf(FetchRequestData request, Caller caller) {
    FetchSession scratch = new FetchSession(0, false);
    FetchSession session =
        FetchSessions.isIncremental(request) ? sessions(caller).find(request.sessionId()) : null;
    if (session != null) {
      session.keys().forEach(scratch::cursor);
    }
    scratch.update(request);
    if (session != null) {
      scratch.forget(request);
    }
    return scratch.keys();
  }

  /** It holds for the fetches that start from now on. */
  public void limitTo(Horizon newHorizon) {
    horizon = newHorizon;
  }

  /** Answers each fetch that waits, so that its consumer asks again. */
  public void answerWaiting() {
    parkedOn.values().stream().flatMap(Set::stream).toList().forEach(Fetch::answerNow);
  }

  /** Lets the fetches that wait on the partition look again. */
  public void wake(Partition partition) {
    waitingOn(partition).forEach(fetch -> fetch.changed(partition));
  }

  @Override
  public void appended(Partition partition, Batch batch) {
    wake(partition);
  }

  @Override
  public void leaderChanged(Partition partition) {
    wake(partition);
  }

  @Override
  public void watermarkReleased(Partition partition) {
    wake(partition);
  }

  @Override
  public void nodeStopped(int nodeId) {
    sessionsByNode.remove(nodeId);
  }

  @Override
  public void topicDeleted(ClusterTopic topic) {
    topic.partitions().forEach(partition -> waitingOn(partition).forEach(Fetch::answerNow));
  }

  @Override
  public void ownershipChanged(GroupState group, MemberValue member) {
    if (savesWaiting && !member.assignment().isEmpty()) {
      waitingOn(member.clientId()).forEach(Fetch::giveWay);
    }
  }

  public @Nullable ClusterTopic topicOf(Cursor.Key key) {
    return cluster.topic(key.topic(), key.topicId());
  }

  void unpark(Fetch fetch) {
    if (parkedOn.isEmpty()) {
      return;
    }
    time.cancel(fetch);
    for (Object watched : fetch.watched()) {
      parkedOn.computeIfPresent(
          watched, (same, fetches) -> fetches.remove(fetch) && fetches.isEmpty() ? null : fetches);
    }
  }

  // A consumer that has just started or got records may be about to seek, or to add a partition.
  // It cannot until this fetch is answered.
  private int waitOf(FetchRequestData request, FetchSession session) {
    return savesWaiting && session.id != 0 && !session.idle && request.minBytes() <= 1
        ? Math.min(request.maxWaitMs(), WAIT_AFTER_WORK_MILLIS)
        : request.maxWaitMs();
  }

  private List<Fetch> waitingOn(Object watched) {
    return List.copyOf(parkedOn.getOrDefault(watched, Set.of()));
  }

  private FetchSessions sessions(Caller caller) {
    return sessionsByNode.computeIfAbsent(
        caller.nodeId(), id -> new FetchSessions(broker, time.real()));
  }
}
