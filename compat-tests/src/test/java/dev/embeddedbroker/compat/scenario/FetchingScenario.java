package dev.embeddedbroker.compat.scenario;

import static dev.embeddedbroker.compat.scenario.Scene.get;
import static dev.embeddedbroker.compat.scenario.Scene.poll;
import static dev.embeddedbroker.compat.scenario.Scene.values;
import static dev.embeddedbroker.compat.scenario.Scene.waitUntil;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.NoOffsetForPartitionException;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** How much a consumer gets, when, and from where, under both group protocols. */
@EmbeddedBroker
class FetchingScenario {
  private static final int LONG_WAIT = 120_000;

  @ParameterizedTest
  @ValueSource(strings = {"classic", "consumer"})
  void fetchWaitsForMinBytesOrMaxWait(String protocol, Broker broker) throws Exception {
    try (Scene scene = new Scene(broker)) {
      String topic = scene.topic("t", 1);
      scene.send(topic, 0, "small");
      var impatient = member(scene, protocol, "impatient", "fetch.min.bytes", 3_000);
      var patient =
          member(
              scene,
              protocol,
              "patient",
              "fetch.min.bytes",
              3_000,
              "fetch.max.wait.ms",
              LONG_WAIT,
              "request.timeout.ms",
              2 * LONG_WAIT);
      impatient.subscribe(List.of(topic));
      patient.subscribe(List.of(topic));
      waitUntil(
          () -> patient.poll(Duration.ofMillis(20)).isEmpty() && !patient.assignment().isEmpty());

      assertThat(values(poll(impatient, 1))).containsExactly("small");
      assertThat(patient.poll(Duration.ofMillis(100))).isEmpty();

      scene.send(topic, 0, "x".repeat(3_000));
      assertThat(poll(patient, 2)).hasSize(2);
      patient.close(CloseOptions.timeout(Duration.ZERO));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"classic", "consumer"})
  void limitsBoundEachPollButNeverBlockALargeBatch(String protocol, Broker broker)
      throws Exception {
    try (Scene scene = new Scene(broker)) {
      String large = scene.topic("large", 1);
      var producer = scene.producer("linger.ms", 0);
      for (int i = 0; i < 3; i++) {
        get(producer.send(new ProducerRecord<>(large, "x".repeat(10_000))));
      }
      for (String limit : List.of("max.partition.fetch.bytes", "fetch.max.bytes")) {
        var consumer = member(scene, protocol, limit, limit, 1_000);
        consumer.subscribe(List.of(large));
        assertThat(sizesOfPolls(consumer, 3)).containsExactly(1, 1, 1);
      }

      String many = scene.topic("many", 1);
      scene.send(many, 0, Collections.nCopies(1_200, "v").toArray(String[]::new));
      var consumer = member(scene, protocol, "many");
      consumer.subscribe(List.of(many));
      assertThat(sizesOfPolls(consumer, 1_200)).containsExactly(500, 500, 200);
    }
  }

  @Test
  void theBrokerCapsAFetchThatTheClientDoesNot(Broker broker) throws Exception {
    try (Scene scene = new Scene(broker)) {
      String topic = scene.topic("t", 1);
      scene.send(topic, 0, Collections.nCopies(70, "x".repeat(1_000_000)).toArray(String[]::new));
      Map.of(50 << 20, 52, Integer.MAX_VALUE, 57)
          .forEach(
              (limit, expected) -> {
                try (var consumer =
                    scene.consumer(
                        "max.partition.fetch.bytes", Integer.MAX_VALUE, "fetch.max.bytes", limit)) {
                  consumer.assign(List.of(new TopicPartition(topic, 0)));
                  assertThat(sizesOfPolls(consumer, 1)).containsExactly(expected);
                }
              });
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"classic", "consumer"})
  void subscribesToSeveralTopicsOrAssignsWithNoGroup(String protocol, Broker broker)
      throws Exception {
    try (Scene scene = new Scene(broker)) {
      String orders = scene.topic("orders", 2);
      String refunds = scene.topic("refunds", 1);
      scene.send(orders, 0, "o0");
      scene.send(orders, 1, "o1");
      scene.send(refunds, 0, "r0");

      var member = member(scene, protocol, "g");
      member.subscribe(List.of(orders, refunds));
      assertThat(values(poll(member, 3))).containsExactlyInAnyOrder("o0", "o1", "r0");

      var loner = scene.consumer("group.protocol", protocol);
      loner.assign(List.of(new TopicPartition(orders, 1), new TopicPartition(refunds, 0)));
      assertThat(values(poll(loner, 2))).containsExactlyInAnyOrder("o1", "r0");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"classic", "consumer"})
  void replaysFromAnOffsetOrATime(String protocol, Broker broker) throws Exception {
    try (Scene scene = new Scene(broker)) {
      var partition = new TopicPartition(scene.topic("t", 1), 0);
      long start = System.currentTimeMillis() - 1_000;
      try (var producer = scene.producer("compression.type", "lz4")) {
        for (int time : new int[] {100, 300, 200, 400}) {
          producer.send(
              new ProducerRecord<>(partition.topic(), 0, start + time, null, "at " + time));
        }
      }
      var consumer = member(scene, protocol, "g");
      consumer.subscribe(List.of(partition.topic()));
      poll(consumer, 4);

      consumer.seek(partition, 3);
      assertThat(values(poll(consumer, 1))).containsExactly("at 400");
      consumer.seek(
          partition,
          consumer.offsetsForTimes(Map.of(partition, start + 150)).get(partition).offset());
      assertThat(values(poll(consumer, 3))).containsExactly("at 300", "at 200", "at 400");
      assertThat(consumer.offsetsForTimes(Map.of(partition, start + 401)).get(partition)).isNull();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"classic", "consumer"})
  void autoOffsetResetDecidesWhereANewGroupStarts(String protocol, Broker broker) throws Exception {
    try (Scene scene = new Scene(broker)) {
      var partition = new TopicPartition(scene.topic("t", 1), 0);
      scene.send(partition.topic(), 0, "before");
      Map<String, KafkaConsumer<String, String>> by = new HashMap<>();
      for (String reset : List.of("earliest", "latest", "none")) {
        by.put(reset, member(scene, protocol, reset, "auto.offset.reset", reset));
        by.get(reset).subscribe(List.of(partition.topic()));
      }
      var latest = by.get("latest");
      waitUntil(
          () -> latest.poll(Duration.ofMillis(20)).isEmpty() && !latest.assignment().isEmpty());
      assertThat(latest.position(partition)).isEqualTo(1);
      scene.send(partition.topic(), 0, "after");

      assertThat(values(poll(latest, 1))).containsExactly("after");
      assertThat(values(poll(by.get("earliest"), 2))).containsExactly("before", "after");
      assertThatThrownBy(() -> poll(by.get("none"), 1))
          .isInstanceOf(NoOffsetForPartitionException.class);
    }
  }

  private static KafkaConsumer<String, String> member(
      Scene scene, String protocol, String group, Object... settings) {
    Stream<Object> own = Stream.of("group.protocol", protocol, "group.id", scene.name(group));
    return scene.consumer(Stream.concat(own, Stream.of(settings)).toArray());
  }

  private static List<Integer> sizesOfPolls(KafkaConsumer<String, String> consumer, int total) {
    List<Integer> sizes = new ArrayList<>();
    while (sizes.stream().mapToInt(Integer::intValue).sum() < total) {
      sizes.add(poll(consumer, 1).size());
    }
    return sizes;
  }
}
