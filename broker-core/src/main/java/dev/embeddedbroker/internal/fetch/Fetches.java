package dev.embeddedbroker.internal.fetch;

import dev.embeddedbroker.internal.cluster.Cluster;
import dev.embeddedbroker.internal.cluster.ClusterListener;
import dev.embeddedbroker.internal.cluster.ClusterTopic;
import dev.embeddedbroker.internal.cluster.Partition;
import dev.embeddedbroker.internal.config.Settings;
import dev.embeddedbroker.internal.log.Batch;
import dev.embeddedbroker.internal.protocol.Caller;
import dev.embeddedbroker.internal.time.BrokerTime;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.kafka.common.message.FetchRequestData;
import org.apache.kafka.common.message.FetchResponseData;
import org.jspecify.annotations.Nullable;

/** Starts fetches, parks those that must wait, and wakes them when their partitions change. */
public final class Fetches implements ClusterListener {
  private final Cluster cluster;
  private final Settings broker;
  private final BrokerTime time;
  private final Map<Integer, FetchSessions> sessionsByNode = new HashMap<>();
  private final Map<Partition, Set<Fetch>> parkedOn = new HashMap<>();
  private final Map<Fetch, List<Partition>> parked = new HashMap<>();

  public Fetches(Cluster cluster, Settings broker, BrokerTime time) {
    this.cluster = cluster;
    this.broker = broker;
    this.time = time;
  }

  /** Whether the request does nothing but end a session, as a closing consumer's last one does. */
  public static boolean onlyClosesSession(FetchRequestData request) {
    return request.sessionEpoch() == FetchSessions.CLOSE_EPOCH && request.topics().isEmpty();
  }

  /** Starts a fetch. The answer may come before this returns. */
  public Fetch start(
      FetchRequestData request,
      Caller caller,
      Predicate<String> mayRead,
      Consumer<FetchResponseData> answer) {
    FetchSession session = sessions(caller).apply(request, caller.version() >= 13);
    int maxBytes = Math.min(request.maxBytes(), broker.getInt("fetch.max.bytes"));
    Fetch fetch = new Fetch(this, request, session, caller.nodeId(), maxBytes, mayRead, answer);
    fetch.answerIfReady();
    if (fetch.isWaiting()) {
      List<Partition> partitions = fetch.partitions();
      parked.put(fetch, partitions);
      partitions.forEach(
          partition -> parkedOn.computeIfAbsent(partition, p -> new LinkedHashSet<>()).add(fetch));
      time.scheduleInRealTime(fetch, request.maxWaitMs(), fetch::answerNow);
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
    scratch.forget(request);
    return scratch.keys();
  }

  /** Lets the fetches that wait on the partition look again. */
  public void wake(Partition partition) {
    Set<Fetch> fetches = parkedOn.get(partition);
    if (fetches != null) {
      List.copyOf(fetches).forEach(Fetch::answerIfReady);
    }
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
  public void topicDeleted(ClusterTopic topic) {
    topic
        .partitions()
        .forEach(
            partition ->
                List.copyOf(parkedOn.getOrDefault(partition, Set.of())).forEach(Fetch::answerNow));
  }

  public @Nullable ClusterTopic topicOf(Cursor.Key key) {
    return key.topic().isEmpty() ? cluster.topic(key.topicId()) : cluster.topic(key.topic());
  }

  @Nullable Partition resolve(Cursor.Key key) {
    ClusterTopic topic = topicOf(key);
    return topic == null ? null : topic.partition(key.partition());
  }

  void unpark(Fetch fetch) {
    time.cancel(fetch);
    for (Partition partition :
        Objects.requireNonNullElse(parked.remove(fetch), List.<Partition>of())) {
      parkedOn.computeIfPresent(
          partition, (p, fetches) -> fetches.remove(fetch) && fetches.isEmpty() ? null : fetches);
    }
  }

  private FetchSessions sessions(Caller caller) {
    return sessionsByNode.computeIfAbsent(caller.nodeId(), id -> new FetchSessions(broker, time));
  }
}
