package dev.embeddedbroker.internal.intercept;

import dev.embeddedbroker.Api;
import dev.embeddedbroker.internal.api.Call;
import dev.embeddedbroker.internal.cluster.Cluster;
import dev.embeddedbroker.internal.cluster.Partition;
import dev.embeddedbroker.internal.fault.Commit;
import dev.embeddedbroker.internal.fetch.share.Acknowledgements;
import dev.embeddedbroker.internal.hooks.Action;
import dev.embeddedbroker.internal.hooks.RecordRef;
import dev.embeddedbroker.internal.log.Batch;
import dev.embeddedbroker.internal.protocol.BatchList;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.kafka.common.message.ConsumerGroupHeartbeatRequestData;
import org.apache.kafka.common.message.EndTxnRequestData;
import org.apache.kafka.common.message.FetchResponseData;
import org.apache.kafka.common.message.ProduceRequestData;
import org.apache.kafka.common.message.ProduceResponseData;
import org.apache.kafka.common.message.ShareAcknowledgeRequestData;
import org.apache.kafka.common.message.ShareFetchRequestData;
import org.apache.kafka.common.message.ShareFetchResponseData;
import org.apache.kafka.common.message.ShareGroupHeartbeatRequestData;
import org.apache.kafka.common.message.StreamsGroupHeartbeatRequestData;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.record.internal.BaseRecords;
import org.apache.kafka.common.record.internal.DefaultRecordBatch;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.Record;
import org.jspecify.annotations.Nullable;

/** Says what requests and answers mean for an application's work. */
final class Actions {
  private static final int LONGEST_KEY = 100;
  private static final int MOST_LISTED = 100_000;

  private final Interception.Parts parts;
  private final Cluster cluster;
  private int leftToList;

  Actions(Interception.Parts parts, boolean listRecords) {
    this.parts = parts;
    this.cluster = parts.domain().cluster();
    this.leftToList = listRecords ? MOST_LISTED : 0;
  }

  List<Action> askedBy(Call<?, ?> call) {
    ApiMessage request = call.request();
    String group = call.subject().groups().stream().findFirst().orElse("");
    Stream<Action> found =
        switch (call.api()) {
          case PRODUCE -> writes((ProduceRequestData) request, null).stream();
          case OFFSET_COMMIT, TXN_OFFSET_COMMIT ->
              Stream.of(commit(Objects.requireNonNull(Commit.of(request, cluster))));
          case SHARE_FETCH ->
              Stream.of(commit(group, Acknowledgements.of((ShareFetchRequestData) request)));
          case SHARE_ACKNOWLEDGE ->
              Stream.of(commit(group, Acknowledgements.of((ShareAcknowledgeRequestData) request)));
          case END_TXN ->
              ((EndTxnRequestData) request).committed()
                  ? Stream.of(new Action(Action.Kind.END_TRANSACTION, "", 1, List.of()))
                  : Stream.of();
          default ->
              joins(call)
                  ? Stream.of(new Action(Action.Kind.JOIN, group, 1, List.of()))
                  : Stream.of();
        };
    return found.filter(action -> action.count() > 0).toList();
  }

  /** Takes the answer that gives the records their offsets, once there is one. */
  List<Action> writes(ProduceRequestData produce, @Nullable ProduceResponseData answer) {
    List<Action> found = new ArrayList<>();
    for (var topic : produce.topicData()) {
      String name = cluster.topicName(topic.name(), topic.topicId());
      var results = answer == null ? null : answer.responses().find(topic.name(), topic.topicId());
      List<RecordRef> records = new ArrayList<>();
      int count = 0;
      for (var data : topic.partitionData()) {
        Batch batch = batchIn(data.records()).orElse(null);
        if (batch != null) {
          count += batch.recordCount();
          long base =
              results == null
                  ? -1
                  : results.partitionResponses().stream()
                      .filter(result -> result.index() == data.index())
                      .mapToLong(result -> result.baseOffset())
                      .findFirst()
                      .orElse(-1);
          list(
              batch,
              record ->
                  records.add(
                      new RecordRef(
                          name,
                          data.index(),
                          base < 0 ? -1 : base + record.offset() - batch.baseOffset(),
                          keyOf(record))));
        }
      }
      if (count > 0) {
        found.add(new Action(Action.Kind.WRITE, name, count, records));
      }
    }
    return found;
  }

  List<Action> deliveredBy(Api api, @Nullable ApiMessage response) {
    List<Action> found = new ArrayList<>();
    if (api == Api.FETCH && response instanceof FetchResponseData fetched) {
      for (var topic : fetched.responses()) {
        String name = cluster.topicName(topic.topic(), topic.topicId());
        List<Span> spans = new ArrayList<>();
        for (var data : topic.partitions()) {
          if (data.records() instanceof BatchList batches) {
            spans.add(new Span(name, data.partitionIndex(), batches.from(), batches.until()));
          }
        }
        found.add(of(Action.Kind.READ, name, spans));
      }
    } else if (api == Api.SHARE_FETCH && response instanceof ShareFetchResponseData fetched) {
      for (var topic : fetched.responses()) {
        String name = cluster.topicName("", topic.topicId());
        List<Span> spans = new ArrayList<>();
        for (var data : topic.partitions()) {
          data.acquiredRecords()
              .forEach(
                  got ->
                      spans.add(
                          new Span(
                              name,
                              data.partitionIndex(),
                              got.firstOffset(),
                              got.lastOffset() + 1)));
        }
        found.add(of(Action.Kind.READ, name, spans));
      }
    }
    found.removeIf(action -> action.count() <= 0);
    return found;
  }

  /** The first batch of a partition in a Produce request, if it is long enough to be one. */
  static Optional<Batch> batchIn(@Nullable BaseRecords records) {
    if (records instanceof MemoryRecords sent
        && sent.sizeInBytes() >= DefaultRecordBatch.RECORD_BATCH_OVERHEAD) {
      byte[] bytes = new byte[sent.sizeInBytes()];
      sent.buffer().get(bytes);
      return Optional.of(new Batch(bytes, 0, 0));
    }
    return Optional.empty();
  }

  static boolean joins(Call<?, ?> call) {
    ApiMessage request = call.request();
    return switch (call.api()) {
      case SYNC_GROUP -> true;
      case CONSUMER_GROUP_HEARTBEAT ->
          ((ConsumerGroupHeartbeatRequestData) request).memberEpoch() == 0;
      case SHARE_GROUP_HEARTBEAT -> ((ShareGroupHeartbeatRequestData) request).memberEpoch() == 0;
      case STREAMS_GROUP_HEARTBEAT ->
          ((StreamsGroupHeartbeatRequestData) request).memberEpoch() == 0;
      default -> false;
    };
  }

  private record Span(String topic, int partition, long from, long until) {}

  private Action commit(Commit commit) {
    List<Span> spans = new ArrayList<>();
    new TreeMap<>(commit.offsets())
        .forEach(
            (id, offset) ->
                spans.add(
                    new Span(
                        id.topic(),
                        id.partition(),
                        parts.positions().resumesAt(commit.groupId(), id),
                        offset)));
    int count = (int) parts.faults().redelivery().newRecordsIn(commit);
    return new Action(Action.Kind.COMMIT, commit.groupId(), count, recordsIn(spans));
  }

  private Action commit(String group, Acknowledgements all) {
    List<Span> spans = new ArrayList<>();
    all.byPartition()
        .forEach(
            (key, acknowledgements) ->
                acknowledgements.forEach(
                    each ->
                        spans.add(
                            new Span(
                                cluster.topicName("", key.topicId()),
                                key.index(),
                                each.first(),
                                each.last() + 1))));
    return of(Action.Kind.COMMIT, group, spans);
  }

  private Action of(Action.Kind kind, String name, List<Span> spans) {
    long count = spans.stream().mapToLong(span -> span.until - span.from).sum();
    return new Action(kind, name, (int) count, recordsIn(spans));
  }

  private List<RecordRef> recordsIn(List<Span> spans) {
    List<RecordRef> records = new ArrayList<>();
    for (Span span : spans) {
      Partition partition = cluster.partition(span.topic, span.partition);
      if (leftToList <= 0 || partition == null || span.from >= span.until) {
        continue;
      }
      partition.log().batchesFrom(span.from).stream()
          .takeWhile(batch -> batch.baseOffset() < span.until)
          .filter(batch -> !batch.isControl())
          .forEach(
              batch ->
                  list(
                      batch,
                      record -> {
                        if (span.from <= record.offset() && record.offset() < span.until) {
                          records.add(
                              new RecordRef(
                                  span.topic, span.partition, record.offset(), keyOf(record)));
                        }
                      }));
    }
    return records;
  }

  private void list(Batch batch, Consumer<Record> visitor) {
    if (leftToList > 0) {
      leftToList -= batch.recordCount();
      try {
        batch.forEachRecord(visitor);
      } catch (RuntimeException unreadable) {
        // The handler tells the client what is wrong with a batch, and a trace can do without it.
        leftToList = 0;
      }
    }
  }

  private static @Nullable String keyOf(Record record) {
    ByteBuffer key = record.key();
    return key == null
        ? null
        : StandardCharsets.UTF_8
            .decode(key.slice().limit(Math.min(key.remaining(), LONGEST_KEY)))
            .toString();
  }
}
