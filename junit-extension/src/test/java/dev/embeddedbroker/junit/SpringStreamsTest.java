package dev.embeddedbroker.junit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.StoredRecord;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.Materialized;
import org.apache.kafka.streams.kstream.Produced;
import org.apache.kafka.streams.state.QueryableStoreTypes;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.kafka.annotation.EnableKafkaStreams;
import org.springframework.kafka.config.KafkaStreamsConfiguration;
import org.springframework.kafka.config.StreamsBuilderFactoryBean;
import org.springframework.kafka.streams.KafkaStreamsInteractiveQueryService;
import org.springframework.test.context.TestPropertySource;
import org.springframework.test.context.junit.jupiter.SpringJUnitConfig;

/** A Kafka Streams application that a context keeps from test to test. */
@Isolated("Looks at every thread of the JVM")
class SpringStreamsTest {
  @EnableKafkaStreams
  static class Counter {
    @Bean
    KafkaStreamsConfiguration defaultKafkaStreamsConfig(
        Broker broker, @Value("${own:client.id=counter}") String own) {
      Map<String, Object> config = new HashMap<>();
      config.put("bootstrap.servers", broker.bootstrapServers());
      config.put("application.id", "counter");
      config.put(own.split("=")[0], own.split("=")[1]);
      return new KafkaStreamsConfiguration(config);
    }

    @Bean
    Object topology(StreamsBuilder builder) {
      builder.stream("words", Consumed.with(Serdes.String(), Serdes.String()))
          .groupByKey()
          .count(Materialized.as("totals"))
          .toStream()
          .mapValues(String::valueOf)
          .to("counts", Produced.with(Serdes.String(), Serdes.String()));
      return "built";
    }

    @Bean
    KafkaStreamsInteractiveQueryService queries(StreamsBuilderFactoryBean factory) {
      return new KafkaStreamsInteractiveQueryService(factory);
    }
  }

  @SpringJUnitConfig(Counter.class)
  @EmbeddedBroker(topics = {"words", "counts"})
  static class Counting {
    @RepeatedTest(2)
    void test(Broker broker, @Autowired KafkaStreamsInteractiveQueryService queries) {
      broker.topic("words").send("tea", "");
      assertThat(broker.topic("counts").awaitRecords(1))
          .extracting(StoredRecord::valueAsString)
          .containsExactly("1");
      assertThat(
              queries
                  .retrieveQueryableStore("totals", QueryableStoreTypes.keyValueStore())
                  .get("tea"))
          .isEqualTo(1L);
    }
  }

  @TestPropertySource(properties = "own=group.protocol=streams")
  static class CountingInAStreamsGroup extends Counting {}

  @TestPropertySource(properties = "own=processing.guarantee=exactly_once_v2")
  static class CountingExactlyOnce extends Counting {}

  @ParameterizedTest
  @ValueSource(classes = {Counting.class, CountingInAStreamsGroup.class, CountingExactlyOnce.class})
  void eachTestStartsWithEmptyStores(Class<?> tests) {
    SpringRuns.of(tests).passed(2);
  }

  @SpringJUnitConfig(Counter.class)
  @EmbeddedBroker(topics = {"words", "counts"})
  static class Paused {
    @Test
    void test(Broker broker, @Autowired ConfigurableApplicationContext context) {
      broker.group("counter").awaitStable(1);
      context.stop();
      context.start();
      broker.topic("words").send("tea", "");
      assertThat(broker.topic("counts").awaitRecords(1)).hasSize(1);
    }
  }

  @Test
  void stoppedMemberDoesNotHoldUpARestartedContext() {
    SpringRuns.of(Paused.class).passed(1);
  }

  @SpringJUnitConfig(Counter.class)
  @EmbeddedBroker(topics = {"words", "counts"})
  @TestPropertySource(properties = "own=commit.interval.ms=5000")
  static class OwnInterval {
    @Test
    void test(@Autowired StreamsBuilderFactoryBean factory) {
      assertThat(factory.getStreamsConfiguration()).containsEntry("commit.interval.ms", "5000");
    }
  }

  @SpringJUnitConfig(Counter.class)
  @EmbeddedBroker(
      topics = {"words", "counts"},
      kafkaDefaults = true,
      config = "group.initial.rebalance.delay.ms=0")
  static class KafkasInterval {
    @Test
    void test(Broker broker, @Autowired StreamsBuilderFactoryBean factory) {
      assertThat(factory.getStreamsConfiguration()).doesNotContainKey("commit.interval.ms");
      assertThat(broker.streamsConfig("other"))
          .doesNotContainKeys("commit.interval.ms", "auto.commit.interval.ms");
    }
  }

  @Test
  void commitIntervalIsShortenedOnlyWhereNobodyChoseOne() {
    SpringRuns.of(OwnInterval.class, KafkasInterval.class).passed(2);
  }
}
