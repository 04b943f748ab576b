package dev.embeddedbroker.junit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.StoredRecord;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.Produced;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.RepetitionInfo;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.context.annotation.Bean;
import org.springframework.kafka.annotation.EnableKafka;
import org.springframework.kafka.annotation.EnableKafkaStreams;
import org.springframework.kafka.annotation.KafkaListener;
import org.springframework.kafka.annotation.RetryableTopic;
import org.springframework.kafka.config.ConcurrentKafkaListenerContainerFactory;
import org.springframework.kafka.config.KafkaStreamsConfiguration;
import org.springframework.kafka.core.DefaultKafkaConsumerFactory;
import org.springframework.scheduling.TaskScheduler;
import org.springframework.scheduling.concurrent.ThreadPoolTaskScheduler;
import org.springframework.test.context.junit.jupiter.SpringJUnitConfig;

/** Retry topics and Kafka Streams, whose work goes on after a listener has returned. */
@Isolated("Looks at every thread of the JVM")
class SpringWorkTest {
  @EnableKafka
  static class Retrying extends TemplateBeans {

    @Bean
    TaskScheduler scheduler() {
      return new ThreadPoolTaskScheduler();
    }

    @Bean
    ConcurrentKafkaListenerContainerFactory<String, String> kafkaListenerContainerFactory(
        Broker broker) {
      Map<String, Object> config = new HashMap<>(broker.clientConfig());
      config.put("auto.offset.reset", "earliest");
      var factory = new ConcurrentKafkaListenerContainerFactory<String, String>();
      factory.setConsumerFactory(
          new DefaultKafkaConsumerFactory<>(
              config, new StringDeserializer(), new StringDeserializer()));
      return factory;
    }

    @RetryableTopic(kafkaTemplate = "kafkaTemplate")
    @KafkaListener(topics = "orders", groupId = "billing")
    void bill(String order) {
      throw new IllegalStateException(order);
    }
  }

  @SpringJUnitConfig(Retrying.class)
  @EmbeddedBroker(topics = {"orders", "orders-retry", "orders-dlt"})
  static class DeadLetters {
    @Test
    void assertionSeesARecordThatIsStillBeingRetried(
        Broker broker, Producer<String, String> producer) {
      producer.send(new ProducerRecord<>("orders", "poison"));
      assertThatThrownBy(broker.topic("orders-dlt")::assertStaysEmpty)
          .hasMessageContaining("1 record(s)");
    }

    @Test
    void awaitIdleOutlastsTheRetries(Broker broker, Producer<String, String> producer) {
      producer.send(new ProducerRecord<>("orders", "poison"));
      broker.awaitIdle();
      assertThat(broker.topic("orders-dlt").records()).hasSize(1);
    }
  }

  @Test
  void retryTopicsAreFollowedToTheirEnd() {
    SpringRuns.of(DeadLetters.class).passed(2);
  }

  static void count(StreamsBuilder builder) {
    builder.stream("words", Consumed.with(Serdes.String(), Serdes.String()))
        .groupByKey()
        .count()
        .toStream()
        .mapValues(String::valueOf)
        .to("counts", Produced.with(Serdes.String(), Serdes.String()));
  }

  @EmbeddedBroker(topics = {"words", "counts"})
  static class Counting {
    @ParameterizedTest
    @ValueSource(strings = {"classic", "classic", "streams"})
    void test(String protocol, Broker broker, Producer<String, String> producer) {
      StreamsBuilder builder = new StreamsBuilder();
      count(builder);
      Properties config = new Properties();
      config.putAll(broker.streamsConfig("counter"));
      config.put("group.protocol", protocol);
      STATE.add(Path.of(config.getProperty("state.dir")));
      try (KafkaStreams streams = new KafkaStreams(builder.build(), config)) {
        streams.start();
        producer.send(new ProducerRecord<>("words", "tea", ""));
        broker.awaitIdle();
        assertThat(broker.topic("counts").records())
            .extracting(StoredRecord::valueAsString)
            .containsExactly("1");
      }
    }
  }

  @EnableKafkaStreams
  static class CountingApplication {
    @Bean
    KafkaStreamsConfiguration defaultKafkaStreamsConfig(Broker broker) {
      return new KafkaStreamsConfiguration(
          Map.of("bootstrap.servers", broker.bootstrapServers(), "application.id", "counter"));
    }

    @Bean
    Object topology(StreamsBuilder builder) {
      count(builder);
      return "built";
    }
  }

  @SpringJUnitConfig(CountingApplication.class)
  @EmbeddedBroker(topics = {"words", "counts"})
  static class CountingUnderSpring {
    @RepeatedTest(2)
    void test(Broker broker, Producer<String, String> producer, RepetitionInfo run) {
      String word = "word " + run.getCurrentRepetition();
      producer.send(new ProducerRecord<>("words", word, ""));
      broker.awaitIdle();
      assertThat(broker.topic("counts").records())
          .extracting(StoredRecord::keyAsString, StoredRecord::valueAsString)
          .containsExactly(tuple(word, "1"));
      producer.send(new ProducerRecord<>("words", "in the cache when the test ends", ""));
    }
  }

  @RepeatedTest(2)
  void springsStreamsLeaksNeitherItsCacheNorItsState() {
    SpringRuns.of(CountingUnderSpring.class).passed(2);
  }

  private static final List<Path> STATE = new CopyOnWriteArrayList<>();

  @Test
  void streamsStateEndsWithItsBroker() {
    Run.of(Counting.class).passed(3);
    assertThat(STATE).hasSize(3).allSatisfy(folder -> assertThat(folder).doesNotExist());
  }

  @EmbeddedBroker(topics = {"words", "counts"})
  static class SlowCommits {
    @Test
    void test(Broker broker, Producer<String, String> producer) {
      StreamsBuilder builder = new StreamsBuilder();
      count(builder);
      Properties config = new Properties();
      config.putAll(broker.streamsConfig("counter"));
      config.put("commit.interval.ms", 600_000);
      try (KafkaStreams streams = new KafkaStreams(builder.build(), config)) {
        streams.start();
        // Its first commit comes at once.
        await().atMost(Run.PATIENCE).until(() -> streams.state() == KafkaStreams.State.RUNNING);
        await()
            .atMost(Run.PATIENCE)
            .untilAsserted(
                () -> {
                  producer.send(new ProducerRecord<>("words", "tea", "")).get();
                  assertThatThrownBy(
                          () -> broker.group("counter").awaitCaughtUp(Duration.ofMillis(500)))
                      .hasMessageContaining("every commit.interval.ms");
                });
        assertThatThrownBy(() -> broker.topic("counts").awaitRecords(1000, Duration.ZERO))
            .hasMessageContaining("every commit.interval.ms");
      }
    }
  }

  @Test
  void hintsNameTheCommitIntervalOfStreams() {
    Run.of(SlowCommits.class).passed(1);
  }
}
