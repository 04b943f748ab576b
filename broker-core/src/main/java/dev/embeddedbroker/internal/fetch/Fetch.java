package dev.embeddedbroker.internal.fetch;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.cluster.Cluster;
import dev.embeddedbroker.internal.cluster.ClusterTopic;
import dev.embeddedbroker.internal.cluster.Partition;
import dev.embeddedbroker.internal.log.PartitionLog;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.function.Predicate;
import org.apache.kafka.common.message.FetchResponseData;
import org.apache.kafka.common.message.FetchResponseData.PartitionData;

/** One fetch, from its arrival until it is answered or abandoned. */
public final class Fetch {
  private final Fetches fetches;
  private final Cluster cluster;
  private final Wait wait;
  private final Fetcher fetcher;
  private final FetchSession session;
  private final int sessionEpoch;
  private final boolean incremental;
  private final java.util.function.Consumer<FetchResponseData> answer;
  private final Map<Partition, Source> sources = new LinkedHashMap<>();
  private final Map<Cursor, PartitionData> refused = new LinkedHashMap<>();
  private long bytesAvailable;
  private boolean urgent;
  private boolean waiting = true;

  /** Who waits, and until what real time Kafka would let them. */
  record Wait(Fetcher fetcher, long endsAt) {}

  Fetch(
      Fetches fetches,
      Cluster cluster,
      Wait wait,
      FetchSession session,
      java.util.function.Consumer<FetchResponseData> answer) {
    this.fetches = fetches;
    this.cluster = cluster;
    this.wait = wait;
    this.fetcher = wait.fetcher;
    this.session = session;
    this.sessionEpoch = session.nextEpoch;
    this.incremental = session.resumed;
    this.answer = answer;
  }

  public boolean isWaiting() {
    return waiting;
  }

  /** Answers with whatever is there. */
  public void answerNow() {
    if (waiting) {
      abandon();
      answer.accept(respond());
    }
  }

  public void answerIfEmpty() {
    if (waiting && bytesAvailable == 0) {
      session.cutShort = wait;
      answerNow();
    }
  }

  public void abandon() {
    waiting = false;
    fetches.unpark(this);
  }

  /** Its consumer is about to read from another place, and cannot until this is answered. */
  void giveWay() {
    session.idle = false;
    answerIfEmpty();
  }

  void expire() {
    session.idle = true;
    session.cutShort = bytesAvailable == 0 ? wait : null;
    answerNow();
  }

  /** Finds the partitions, and answers if there is no reason to wait. */
  void begin(Predicate<String> mayRead) {
    for (Cursor cursor : session.cursors()) {
      resolve(cursor, mayRead);
    }
    // A partition that is refused before it is read does not cut short the wait for the others.
    urgent |= sources.isEmpty();
    sources.forEach(this::measure);
    answerIfReady();
  }

  /** That whose news can end the wait: its partitions, and its client's id. */
  List<Object> watched() {
    List<Object> watched = new ArrayList<>(sources.keySet());
    watched.add(fetcher.clientId());
    return watched;
  }

  /** Looks at that partition alone, so an append costs the same however many are being fetched. */
  void changed(Partition partition) {
    measure(partition, Objects.requireNonNull(sources.get(partition)));
    answerIfReady();
  }

  private void answerIfReady() {
    if (urgent || bytesAvailable >= fetcher.minBytes()) {
      answerNow();
    }
  }

  private void resolve(Cursor cursor, Predicate<String> mayRead) {
    ClusterTopic topic = fetches.topicOf(cursor.key);
    if (topic != null) {
      cursor.topicName = topic.name();
    }
    int index = cursor.key.partition();
    Partition partition = topic == null ? null : topic.partition(index);
    if (session.usesTopicIds && cursor.topicName.isEmpty()) {
      refused.put(cursor, PartitionReader.failed(index, ErrorCode.UNKNOWN_TOPIC_ID));
    } else if (!mayRead.test(cursor.topicName)) {
      refused.put(cursor, PartitionReader.failed(index, ErrorCode.TOPIC_AUTHORIZATION_FAILED));
    } else if (partition != null) {
      sources.put(partition, new Source(cursor));
    } else if (cluster.partition(cursor.topicName, index) != null) {
      // The session knew this id by a name that another topic now has.
      refused.put(cursor, PartitionReader.failedToRead(index, ErrorCode.INCONSISTENT_TOPIC_ID));
      urgent = true;
    } else {
      refused.put(cursor, PartitionReader.failed(index, ErrorCode.UNKNOWN_TOPIC_OR_PARTITION));
    }
  }

  private void measure(Partition partition, Source source) {
    Cursor cursor = source.cursor;
    if (PartitionReader.objection(fetcher, partition, cursor) != null
        || cursor.offset < partition.log().startOffset()
        || fetcher.nearerReplica(cluster, partition, cursor.offset).isPresent()) {
      urgent = true;
      return;
    }
    PartitionLog log = partition.log();
    long ahead = log.bytesBetween(cursor.offset, fetcher.visibleEnd(partition));
    bytesAvailable -= source.bytes;
    long limit = Math.max(cursor.maxBytes, 0);
    if (ahead > limit && bytesAvailable == 0) {
      limit = Math.max(limit, log.batchesFrom(cursor.offset).get(0).size());
    }
    source.bytes = Math.min(ahead, limit);
    bytesAvailable += source.bytes;
  }

  private FetchResponseData respond() {
    FetchAnswer out = new FetchAnswer();
    out.response.setSessionId(session.id);
    if (incremental && session.nextEpoch != sessionEpoch) {
      // Another connection has used the session while this fetch waited.
      return out.response.setErrorCode(ErrorCode.INVALID_FETCH_SESSION_EPOCH.code());
    }
    session.idle &= bytesAvailable == 0;
    PartitionReader reader = new PartitionReader(fetcher);
    sources.forEach(
        (partition, source) -> {
          PartitionData data =
              cluster.topic(partition.topic().id()) == null
                  ? PartitionReader.failedToRead(
                      partition.index(), ErrorCode.UNKNOWN_TOPIC_OR_PARTITION)
                  : read(reader, partition, source.cursor);
          if (fetcher.version() >= 16) {
            out.hintAtLeader(
                data,
                partition,
                fetcher.replicaId() < 0 ? cluster.node(partition.leader()) : null,
                fetcher.peer());
          }
          tell(out, source.cursor, data);
        });
    refused.forEach((cursor, data) -> tell(out, cursor, data));
    return out.response;
  }

  private PartitionData read(PartitionReader reader, Partition partition, Cursor cursor) {
    OptionalInt nearer = fetcher.nearerReplica(cluster, partition, cursor.offset);
    return nearer.isPresent() && PartitionReader.objection(fetcher, partition, cursor) == null
        ? PartitionReader.withoutRecords(partition).setPreferredReadReplica(nearer.getAsInt())
        : reader.read(partition, cursor);
  }

  private void tell(FetchAnswer out, Cursor cursor, PartitionData data) {
    if (cursor.tell(data) || data.preferredReadReplica() >= 0 || !incremental) {
      out.add(cursor.key, data);
    }
    if (incremental && data.records().sizeInBytes() > 0) {
      session.sendToBack(cursor);
    }
  }

  /** A partition's cursor, and its share of the bytes that are available. */
  private static final class Source {
    final Cursor cursor;
    long bytes;

    Source(Cursor cursor) {
      this.cursor = cursor;
    }
  }
}
