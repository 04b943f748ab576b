package dev.embeddedbroker.internal.fetch;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.cluster.ClusterTopic;
import dev.embeddedbroker.internal.cluster.Partition;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.kafka.common.message.FetchRequestData;
import org.apache.kafka.common.message.FetchResponseData;

/** One fetch, from its arrival until it is answered or abandoned. */
public final class Fetch {
  private final Fetches fetches;
  private final FetchRequestData request;
  private final FetchSession session;
  private final int nodeId;
  private final int maxBytes;
  private final Predicate<String> mayRead;
  private final Consumer<FetchResponseData> answer;
  private boolean waiting = true;

  Fetch(
      Fetches fetches,
      FetchRequestData request,
      FetchSession session,
      int nodeId,
      int maxBytes,
      Predicate<String> mayRead,
      Consumer<FetchResponseData> answer) {
    this.fetches = fetches;
    this.request = request;
    this.session = session;
    this.nodeId = nodeId;
    this.maxBytes = maxBytes;
    this.mayRead = mayRead;
    this.answer = answer;
  }

  public boolean isWaiting() {
    return waiting;
  }

  /** Answers with whatever is there. */
  public void answerNow() {
    if (waiting) {
      answerWith(read());
    }
  }

  public void answerIfEmpty() {
    Reading reading = read();
    if (waiting && reading.bytes == 0) {
      answerWith(reading);
    }
  }

  public void abandon() {
    waiting = false;
    fetches.unpark(this);
  }

  void answerIfReady() {
    Reading reading = read();
    if (waiting
        && (reading.urgent
            || request.maxWaitMs() <= 0
            || reading.bytes >= Math.min(request.minBytes(), maxBytes))) {
      answerWith(reading);
    }
  }

  List<Partition> partitions() {
    return session.cursors().stream()
        .map(cursor -> fetches.resolve(cursor.key))
        .filter(Objects::nonNull)
        .toList();
  }

  private Reading read() {
    PartitionReader reader = new PartitionReader(request.isolationLevel() == 1, maxBytes);
    Map<Cursor, FetchResponseData.PartitionData> read = new LinkedHashMap<>();
    Map<Cursor, FetchResponseData.PartitionData> refused = new LinkedHashMap<>();
    boolean failed = false;
    for (Cursor cursor : session.cursors()) {
      ClusterTopic topic = fetches.topicOf(cursor.key);
      Partition partition = topic == null ? null : topic.partition(cursor.key.partition());
      if (topic == null && session.usesTopicIds) {
        refused.put(
            cursor, PartitionReader.failed(cursor.key.partition(), ErrorCode.UNKNOWN_TOPIC_ID));
      } else if (!mayRead.test(topic == null ? cursor.key.topic() : topic.name())) {
        refused.put(
            cursor,
            PartitionReader.failed(cursor.key.partition(), ErrorCode.TOPIC_AUTHORIZATION_FAILED));
      } else if (partition == null) {
        refused.put(
            cursor,
            PartitionReader.failed(cursor.key.partition(), ErrorCode.UNKNOWN_TOPIC_OR_PARTITION));
      } else {
        FetchResponseData.PartitionData data = reader.read(partition, cursor, nodeId);
        failed |= data.errorCode() != 0;
        read.put(cursor, data);
      }
    }
    // A partition that is refused before it is read does not cut short the wait for the others.
    boolean urgent = failed || read.isEmpty();
    read.putAll(refused);
    return new Reading(read, reader.bytesRead(), urgent);
  }

  private void answerWith(Reading reading) {
    abandon();
    boolean incremental = FetchSessions.isIncremental(request);
    FetchResponseData response = new FetchResponseData().setSessionId(session.id);
    FetchResponseData.FetchableTopicResponse topic = null;
    for (var entry : reading.partitions.entrySet()) {
      Cursor cursor = entry.getKey();
      if (!cursor.tell(entry.getValue()) && incremental) {
        continue;
      }
      if (topic == null
          || !topic.topic().equals(cursor.key.topic())
          || !topic.topicId().equals(cursor.key.topicId())) {
        topic =
            new FetchResponseData.FetchableTopicResponse()
                .setTopic(cursor.key.topic())
                .setTopicId(cursor.key.topicId());
        response.responses().add(topic);
      }
      topic.partitions().add(entry.getValue());
      if (incremental && entry.getValue().records().sizeInBytes() > 0) {
        session.sendToBack(cursor);
      }
    }
    answer.accept(response);
  }

  private record Reading(
      Map<Cursor, FetchResponseData.PartitionData> partitions, long bytes, boolean urgent) {}
}
