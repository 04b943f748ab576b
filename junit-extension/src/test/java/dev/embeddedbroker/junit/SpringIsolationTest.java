package dev.embeddedbroker.junit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker.Scope;
import dev.embeddedbroker.junit.SpringRuns.NoBeans;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.context.annotation.Bean;
import org.springframework.kafka.annotation.EnableKafka;
import org.springframework.kafka.annotation.KafkaListener;
import org.springframework.kafka.config.ConcurrentKafkaListenerContainerFactory;
import org.springframework.kafka.core.DefaultKafkaConsumerFactory;
import org.springframework.kafka.core.DefaultKafkaProducerFactory;
import org.springframework.kafka.core.KafkaTemplate;
import org.springframework.test.annotation.DirtiesContext;
import org.springframework.test.context.junit.jupiter.SpringJUnitConfig;

/** What keeps the tests of one application context apart. */
@Isolated("Looks at every thread of the JVM")
class SpringIsolationTest {
  /** Its producer holds every record until it is flushed. */
  @EnableKafka
  static class Billing {
    @Autowired
    org.springframework.beans.factory.ObjectProvider<KafkaTemplate<String, String>> template;

    @Bean
    DefaultKafkaProducerFactory<String, String> producers(Broker broker) {
      Map<String, Object> config = new HashMap<>(broker.clientConfig());
      config.put("linger.ms", 80_000);
      return new DefaultKafkaProducerFactory<>(
          config, new StringSerializer(), new StringSerializer());
    }

    @Bean
    KafkaTemplate<String, String> template(DefaultKafkaProducerFactory<String, String> producers) {
      return new KafkaTemplate<>(producers);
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

    @KafkaListener(topics = "spring-orders", groupId = "spring-billing")
    void bill(String order) {
      template.getObject().send("spring-invoices", order);
    }
  }

  @SpringJUnitConfig(Billing.class)
  @EmbeddedBroker(topics = {"spring-orders", "spring-invoices"})
  static class Untidy {
    @Autowired KafkaTemplate<String, String> template;

    @RepeatedTest(3)
    void test(Broker broker) {
      Run.note(broker);
      template.flush();
      assertThat(broker.topic("spring-orders").records()).isEmpty();
      assertThat(broker.topic("spring-invoices").records()).isEmpty();

      template.send("spring-orders", "tea");
      template.flush();
      broker.group("spring-billing").awaitCaughtUp(Run.PATIENCE);
      template.flush();
      assertThat(broker.topic("spring-invoices").records()).hasSize(1);

      template.send("spring-orders", "still in the producer when the test ends");
    }
  }

  static class UntidyToo extends Untidy {}

  @Test
  void recordsInFlightDoNotReachTheNextTest() {
    SpringRuns.of(Run.PARALLEL, Untidy.class, UntidyToo.class).passed(6).usedBrokers(1);
  }

  @Test
  void onAClusterEachClassHasItsOwnContextAndLeavesNoTopic() {
    try (Broker cluster = Broker.builder().start()) {
      Map<String, String> settings = new HashMap<>(Run.PARALLEL);
      settings.put("embeddedbroker.target", cluster.bootstrapServers());

      Run run = Run.of(settings, Untidy.class, UntidyToo.class).passed(6);

      assertThat(Set.copyOf(run.brokers()))
          .hasSize(2)
          .allMatch(broker -> broker.bootstrapServers().equals(cluster.bootstrapServers()));
      assertThat(cluster.topic("spring-orders").exists()).isFalse();
      assertThat(cluster.group("spring-billing").members()).isEmpty();
    }
  }

  @SpringJUnitConfig(NoBeans.class)
  @EmbeddedBroker(tls = true)
  static class Secured {
    @Test
    void test() {}
  }

  @Test
  void classThatAClusterCannotServeIsSkipped() {
    try (Broker cluster = Broker.builder().start()) {
      Run run =
          Run.of(Map.of("embeddedbroker.target", cluster.bootstrapServers()), Secured.class)
              .passed(0);

      assertThat(run.results().containerEvents().skipped().list())
          .singleElement()
          .satisfies(
              event ->
                  assertThat(event.getRequiredPayload(String.class))
                      .contains("needs the embedded broker"));
    }
  }

  @SpringJUnitConfig(NoBeans.class)
  @EmbeddedBroker(topics = "orders", scope = Scope.CLASS)
  static class Accumulating {
    @BeforeAll
    static void seed(Broker broker, Producer<String, String> producer) throws Exception {
      Run.note(broker);
      assertThat(broker.topic("orders").records()).isEmpty();
      producer.send(new ProducerRecord<>("orders", "seed")).get();
    }

    @RepeatedTest(2)
    void test(Broker broker) {
      assertThat(broker.topic("orders").records()).hasSize(1);
    }
  }

  static class AccumulatingToo extends Accumulating {}

  @Test
  void classScopeKeepsRecordsUntilTheClassEnds() {
    SpringRuns.of(Run.PARALLEL, Accumulating.class, AccumulatingToo.class).passed(4).usedBrokers(1);
  }

  @SpringJUnitConfig(NoBeans.class)
  @EmbeddedBroker(topics = "left")
  static class Left {
    static final Meeting BOTH = new Meeting(2);

    @Test
    void test(Broker broker) throws Exception {
      Run.note(broker);
      BOTH.await();
    }
  }

  @EmbeddedBroker(topics = "right")
  static class Right extends Left {}

  @Test
  void differentContextsRunAtOnce() {
    SpringRuns.of(Run.PARALLEL, Left.class, Right.class).passed(2).usedBrokers(2);
  }

  @SpringJUnitConfig(NoBeans.class)
  @EmbeddedBroker
  @TestMethodOrder(MethodOrderer.MethodName.class)
  static class Unfired {
    @Test
    void arms(Broker broker) {
      Run.note(broker);
      broker.faults().failNextCommit("nobody");
    }

    @Test
    void isNotBlamed() {}
  }

  @DirtiesContext(classMode = DirtiesContext.ClassMode.AFTER_EACH_TEST_METHOD)
  static class UnfiredAndDirty extends Unfired {}

  @ParameterizedTest
  @ValueSource(classes = {Unfired.class, UnfiredAndDirty.class})
  void faultThatNeverHitFailsItsOwnTest(Class<?> tests) {
    Run run = SpringRuns.of(tests);

    assertThat(run.failure())
        .hasStackTraceContaining("never hit")
        .hasStackTraceContaining("Timeline: file:");
    assertThat(run.results().testEvents().succeeded().list())
        .singleElement()
        .satisfies(
            event ->
                assertThat(event.getTestDescriptor().getDisplayName()).startsWith("isNotBlamed"));
    run.usedBrokers(1);
  }
}
