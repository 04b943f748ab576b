package dev.embeddedbroker.compat.wire;

import static dev.embeddedbroker.compat.wire.LogRequests.LONG_WAIT;
import static dev.embeddedbroker.compat.wire.LogRequests.also;
import static dev.embeddedbroker.compat.wire.LogRequests.asReplica;
import static dev.embeddedbroker.compat.wire.LogRequests.fetch;
import static dev.embeddedbroker.compat.wire.LogRequests.from;
import static dev.embeddedbroker.compat.wire.LogRequests.missingTopic;
import static dev.embeddedbroker.compat.wire.LogRequests.produce;
import static dev.embeddedbroker.compat.wire.LogRequests.store;

import dev.embeddedbroker.Api;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.kafka.common.message.DeleteTopicsRequestData;
import org.apache.kafka.common.message.FetchRequestData;
import org.apache.kafka.common.message.FetchResponseData;

class FetchWireTest {
  @WireCase(Api.FETCH)
  void readsAndErrors(Wire wire) {
    TestTopic topic = wire.createTopic("t", 3, "compression.type=zstd");
    store(wire.link(), topic, 0, SentBatch.of("a", "b", "c"));
    store(wire.link(), topic, 0, SentBatch.of("d"));
    store(wire.link(), topic, 2, SentBatch.of("e"));
    wire.call(fetch(topic, from(2, 0), from(1, 0), from(0, 1)));
    wire.call(fetch(topic, from(0, 3), from(1, 0)).setIsolationLevel((byte) 1));
    wire.call(fetch(topic, from(0, 0), from(2, 0), from(0, 4)));
    wire.call(fetch(topic, from(0, 5), from(1, 0), from(2, -1)).setMaxWaitMs(LONG_WAIT));
    wire.call(
        also(fetch(missingTopic(wire), from(0, 0)), topic, from(3, 0), from(2, 0), from(-1, 0)));
    wire.call(fetch(missingTopic(wire), from(0, 0)).setMaxWaitMs(LONG_WAIT));
    wire.call(new FetchRequestData().setMaxWaitMs(LONG_WAIT).setMinBytes(1));
    wire.call(
        fetch(
            topic,
            from(0, 0).setCurrentLeaderEpoch(1),
            from(1, 0).setCurrentLeaderEpoch(0),
            from(2, 0).setCurrentLeaderEpoch(-2)));
    wire.call(
        fetch(
            topic,
            from(0, 9).setLastFetchedEpoch(0),
            from(1, 0).setLastFetchedEpoch(1),
            from(2, 0).setLastFetchedEpoch(0)));
    wire.call(fetch(topic, from(0, 0)).setIsolationLevel((byte) 2));
    for (int replicaId : new int[] {-2, 0, 5}) {
      wire.call(
          asReplica(
              replicaId,
              fetch(topic, from(0, 3), from(2, 0).setCurrentLeaderEpoch(0))
                  .setIsolationLevel((byte) 1)));
    }
  }

  @WireCase(value = Api.FETCH, from = 18)
  void sizeLimits(Wire wire) {
    TestTopic topic = wire.createTopic("t", 3);
    for (int partition : new int[] {1, 1, 1, 2, 2}) {
      store(wire.link(), topic, partition, SentBatch.ofSize(10_000));
    }
    for (int total : new int[] {-1, 0, 1_000, 15_000, 25_000, 35_000, 60_000}) {
      for (int each : new int[] {-1, 0, 1_000, 10_000, 15_000, 60_000}) {
        wire.call(
            fetch(
                    topic,
                    from(0, 0).setPartitionMaxBytes(each),
                    from(1, 0).setPartitionMaxBytes(each),
                    from(2, 0).setPartitionMaxBytes(each))
                .setMaxBytes(total));
      }
    }
    // Bytes count up to the partition's limit, whether or not they make whole batches.
    wire.call(
        fetch(topic, from(1, 0).setPartitionMaxBytes(15_000))
            .setMinBytes(15_000)
            .setMaxWaitMs(LONG_WAIT));
    wire.call(
        fetch(topic, from(1, 0)).setMaxBytes(100).setMinBytes(1 << 20).setMaxWaitMs(LONG_WAIT));
  }

  @WireCase(value = Api.FETCH, from = 18)
  void waitsForMinBytesOrMaxWait(Wire wire) {
    TestTopic topic = wire.createTopic("t", 3);
    FetchRequestData request = fetch(topic, from(0, 0), from(1, 0), from(2, 0)).setMinBytes(3_000);
    Link.Pending waiting = wire.connect().send(request.setMaxWaitMs(LONG_WAIT));
    store(wire.link(), topic, 0, SentBatch.ofSize(1_000));
    store(wire.link(), topic, 1, SentBatch.ofSize(1_000));
    waiting.expectParked();
    wire.call(request.setMaxWaitMs(20));
    store(wire.link(), topic, 2, SentBatch.ofSize(1_000));
    waiting.get();
  }

  @WireCase(value = Api.FETCH, from = 18, on = Brokers.KafkaDefaults.class)
  void produceWaitsBehindAParkedFetch(Wire wire) {
    TestTopic topic = wire.createTopic("t", 1);
    Link.Pending waiting = wire.link().send(fetch(topic, from(0, 0)).setMaxWaitMs(LONG_WAIT));
    Link.Pending behind = wire.link().send(produce(topic, 0, SentBatch.of("behind")));
    waiting.expectParked();
    wire.connect().call(produce(topic, 0, SentBatch.of("overtakes")));
    waiting.get();
    behind.get();
  }

  @WireCase(value = Api.FETCH, from = 7)
  void sessions(Wire wire) {
    TestTopic topic = wire.createTopic("t", 3);
    FetchResponseData opened =
        wire.call(fetch(topic, from(0, 0), from(1, 0), from(2, 0)).setSessionEpoch(0));
    int id = opened.sessionId();
    wire.call(inSession(id, 1));
    IntStream.range(0, 3)
        .forEach(partition -> store(wire.link(), topic, partition, SentBatch.of("p" + partition)));
    // With room for one batch, the partitions take turns.
    IntStream.rangeClosed(2, 5).forEach(epoch -> wire.call(inSession(id, epoch).setMaxBytes(1)));
    wire.call(inSession(id, 5));
    wire.call(inSession(id == 1 ? 2 : 1, 6));
    wire.call(inSession(id, 6), wire.version() < 13 ? 13 : 12);
    wire.call(also(inSession(id, 6), topic, from(0, 1), from(1, 9), from(2, 1), from(3, 0)));
    wire.call(forget(also(inSession(id, 7), topic, from(1, 1)), topic, 3));
    wire.call(inSession(id, 8));
    wire.call(forget(inSession(id, 9), topic, 0, 1, 2));
    wire.call(inSession(id, 10));

    FetchResponseData reopened = wire.call(fetch(topic, from(0, 1)).setSessionEpoch(0));
    wire.call(inSession(reopened.sessionId(), -1));
    wire.call(inSession(reopened.sessionId(), 1));
  }

  @WireCase(value = Api.FETCH, from = 12, to = 13)
  void sessionOutlivesItsTopic(Wire wire) {
    TestTopic topic = wire.createTopic("t", 1);
    FetchResponseData opened = wire.call(fetch(topic, from(0, 0)).setSessionEpoch(0));
    wire.quietly(
        new DeleteTopicsRequestData()
            .setTimeoutMs(LONG_WAIT)
            .setTopics(
                List.of(new DeleteTopicsRequestData.DeleteTopicState().setName(topic.name()))));
    wire.awaitNoTopic(topic.name());
    wire.call(inSession(opened.sessionId(), 1));
    wire.createTopic("t", 1);
    wire.call(inSession(opened.sessionId(), 2));
  }

  private static FetchRequestData inSession(int id, int epoch) {
    return new FetchRequestData().setSessionId(id).setSessionEpoch(epoch);
  }

  private static FetchRequestData forget(
      FetchRequestData request, TestTopic topic, Integer... partitions) {
    return request.setForgottenTopicsData(
        List.of(
            new FetchRequestData.ForgottenTopic()
                .setTopic(topic.name())
                .setTopicId(topic.id())
                .setPartitions(List.of(partitions))));
  }
}
