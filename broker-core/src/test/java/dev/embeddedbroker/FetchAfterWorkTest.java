package dev.embeddedbroker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.embeddedbroker.internal.loop.Socketless;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.message.FetchRequestData;
import org.apache.kafka.common.message.FetchResponseData;
import org.junit.jupiter.api.Test;

class FetchAfterWorkTest {
  @Test
  void retryDoesNotWaitOutTheFetchThatIsUnderWay() {
    TopicPartition orders = new TopicPartition("orders", 0);
    try (Broker broker = Broker.builder().start();
        var consumer =
            Clients.consumer(broker, "fetch.max.wait.ms", 600_000, "request.timeout.ms", 700_000)) {
      broker.topic("orders").send("42", "tea");
      consumer.assign(List.of(orders));
      Clients.poll(consumer, 1);

      consumer.seek(orders, 0);

      assertThat(Clients.poll(consumer, 1)).containsExactly("tea");
      consumer.close(CloseOptions.timeout(Duration.ZERO));
    }
  }

  @Test
  void closeOfASessionWaitsBehindItsFetchAsOnKafka() {
    try (Broker broker = Broker.builder().topic("orders", 1).start();
        RawClient client = new RawClient(broker)) {
      client.send(Requests.fetch("orders", 0, 0, 1000).setMinBytes(1).setMaxWaitMs(600_000), 12);
      client.send(new FetchRequestData().setSessionId(1).setSessionEpoch(-1), 12);
      await().until(() -> !broker.requests().isEmpty());

      broker.topic("orders").send("42", "tea");

      FetchResponseData first = Frames.response(client.receive(), Api.FETCH.key(), 12);
      assertThat(Requests.resultOf(first).records().sizeInBytes()).isPositive();
    }
  }

  @Test
  void closeOfASessionMakesUpForAShortenedWait() {
    Socketless broker = new Socketless(1, Map.of());
    broker.domain().cluster().createTopic("orders", List.of(List.of(0)), Map.of());
    Socketless.Link link = broker.connect(0);
    var fetch = Requests.fetch("orders", 0, 0, 1000).setMinBytes(1).setMaxWaitMs(500);
    link.send(Frames.request(fetch.setSessionEpoch(0), 12));
    broker.pass(20);
    FetchResponseData early = Frames.response(link.answer(), Api.FETCH.key(), 12);

    var close = new FetchRequestData().setSessionId(early.sessionId()).setSessionEpoch(-1);
    link.send(Frames.request(close, 12));

    broker.pass(479);
    assertThat(link.answer()).isNull();
    broker.pass(1);
    assertThat(link.answer()).isNotNull();
  }

  @Test
  void idleMemberReadsAgainWithoutWaitingOutItsFetch() {
    try (Broker broker = Broker.builder().start();
        var consumer =
            Clients.consumer(
                broker,
                "group.id",
                "billing",
                "fetch.max.wait.ms",
                600_000,
                "request.timeout.ms",
                700_000)) {
      broker.topic("orders").send("42", "tea");
      consumer.subscribe(List.of("orders"));
      Clients.poll(consumer, 1);
      consumer.commitSync(Map.of(new TopicPartition("orders", 0), new OffsetAndMetadata(0)));
      // The first got the record, the second had the short wait, and the third has the long one.
      await()
          .pollInSameThread()
          .until(
              () -> {
                consumer.poll(Duration.ofMillis(20));
                return broker.requests().stream().filter(each -> each.api() == Api.FETCH).count()
                    >= 3;
              });

      consumer.enforceRebalance();

      assertThat(Clients.poll(consumer, 1)).containsExactly("tea");
      consumer.close(CloseOptions.timeout(Duration.ZERO));
    }
  }
}
