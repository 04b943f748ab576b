package dev.embeddedbroker.compat.search;

import static org.assertj.core.api.Assertions.assertThat;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.StoredRecord;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;

/** Code that only writes, and that the test calls itself. */
final class PublisherBugs {
  // Each is then a batch of its own.
  private static final String DOCUMENT = "x".repeat(20_000);
  private static final List<String> KEYS = List.of("a", "b", "c");

  private PublisherBugs() {}

  static List<Planted> all() {
    return List.of(
        new Planted(
            "is-not-idempotent",
            1,
            (broker, sound) ->
                assertThat(
                        publish(
                            broker, Map.of("enable.idempotence", sound), PublisherBugs::oneByOne))
                    .isEqualTo(KEYS)),
        new Planted(
            "trusts-the-leader-alone",
            3,
            (broker, sound) ->
                assertThat(
                        publish(
                            broker, Map.of("acks", sound ? "all" : "1"), PublisherBugs::oneByOne))
                    .containsAll(KEYS)),
        new Planted(
            "sends-again-when-slow",
            1,
            (broker, sound) ->
                assertThat(
                        publish(
                            broker,
                            Map.of(),
                            sound ? PublisherBugs::oneByOne : PublisherBugs::againWhenSlow))
                    .isEqualTo(KEYS)),
        new Planted(
            "lets-retries-overtake",
            1,
            (broker, sound) ->
                assertThat(
                        publish(
                                broker,
                                Map.of(
                                    "enable.idempotence",
                                    false,
                                    "max.in.flight.requests.per.connection",
                                    sound ? 1 : 5),
                                PublisherBugs::allAtOnce)
                            .stream()
                            .distinct())
                    .containsExactlyElementsOf(KEYS)));
  }

  private static List<String> publish(
      Broker broker, Map<String, Object> own, Consumer<KafkaProducer<String, String>> work) {
    try (var producer =
        new KafkaProducer<>(
            Service.merged(broker.clientConfig(), own),
            new StringSerializer(),
            new StringSerializer())) {
      work.accept(producer);
    }
    return broker.topic("invoices").records().stream().map(StoredRecord::keyAsString).toList();
  }

  private static void oneByOne(KafkaProducer<String, String> producer) {
    for (String key : KEYS) {
      producer.send(new ProducerRecord<>("invoices", key, "bill"));
      producer.flush();
    }
  }

  private static void allAtOnce(KafkaProducer<String, String> producer) {
    KEYS.forEach(key -> producer.send(new ProducerRecord<>("invoices", key, DOCUMENT)));
  }

  private static void againWhenSlow(KafkaProducer<String, String> producer) {
    for (String key : KEYS) {
      ProducerRecord<String, String> invoice = new ProducerRecord<>("invoices", key, "bill");
      try {
        producer.send(invoice).get(1, TimeUnit.SECONDS);
      } catch (InterruptedException
          | ExecutionException
          | java.util.concurrent.TimeoutException slow) {
        producer.send(invoice);
      }
    }
  }
}
