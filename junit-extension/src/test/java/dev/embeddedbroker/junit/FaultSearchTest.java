package dev.embeddedbroker.junit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.embeddedbroker.Broker;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.context.annotation.Bean;
import org.springframework.kafka.annotation.EnableKafka;
import org.springframework.kafka.annotation.KafkaListener;
import org.springframework.kafka.config.ConcurrentKafkaListenerContainerFactory;
import org.springframework.kafka.core.DefaultKafkaConsumerFactory;
import org.springframework.kafka.core.KafkaTemplate;
import org.springframework.test.context.junit.jupiter.SpringJUnitConfig;

class FaultSearchTest {
  @EnableKafka
  static class Billing extends TemplateBeans {
    @Autowired Broker broker;
    @Autowired @org.springframework.context.annotation.Lazy KafkaTemplate<String, String> template;

    @Bean
    ConcurrentKafkaListenerContainerFactory<String, String> kafkaListenerContainerFactory() {
      var factory = new ConcurrentKafkaListenerContainerFactory<String, String>();
      factory.setConsumerFactory(
          new DefaultKafkaConsumerFactory<>(
              broker.clientConfig(), new StringDeserializer(), new StringDeserializer()));
      return factory;
    }

    @KafkaListener(topics = "orders", groupId = "billing")
    void bill(ConsumerRecord<String, String> order) {
      template.send("invoices", order.key(), "bill").join();
    }
  }

  @SpringJUnitConfig(Billing.class)
  @EmbeddedBroker(
      topics = {"orders", "invoices"},
      fixtures = "orders=orders.jsonl")
  static class SpringPromisesTooMuch {
    @FaultTest
    void test(Broker broker) {
      broker.flow("orders", "invoices").assertExactlyOnce();
    }
  }

  @SpringJUnitConfig(Billing.class)
  @EmbeddedBroker(
      topics = {"orders", "invoices"},
      fixtures = "orders=orders.jsonl")
  static class SpringPromisesWhatItKeeps {
    @FaultTest(runs = 4)
    void test(Broker broker) {
      broker.flow("orders", "invoices").assertAtLeastOnce();
    }
  }

  @Test
  void searchesASpringListener() {
    assertThat(SpringRuns.of(SpringPromisesTooMuch.class).failure())
        .hasMessageContaining("repeated")
        .hasMessageContaining("replay = \"crash after write:invoices#1\"");
    SpringRuns.of(SpringPromisesWhatItKeeps.class).noneFailed();
  }

  static void publish(Broker broker, boolean idempotent) {
    Map<String, Object> config = new HashMap<>(broker.clientConfig());
    config.put("enable.idempotence", idempotent);
    try (var producer =
        new KafkaProducer<>(config, new StringSerializer(), new StringSerializer())) {
      producer.send(new ProducerRecord<>("invoices", "42", "bill"));
    }
    assertThat(broker.topic("invoices").records()).hasSize(1);
  }

  static class Repeats {
    @FaultTest
    void test(Broker broker) {
      publish(broker, false);
    }
  }

  static class Replayed {
    @FaultTest(replay = "disconnect after write:invoices#1")
    void test(Broker broker) {
      publish(broker, false);
    }
  }

  @Test
  void findingSaysWhatStruckAndItsLineReplaysIt() {
    Run run = Run.of(Repeats.class);
    assertThat(run.failure())
        .hasMessageContainingAll(
            "After the write of record 1 to \"invoices\" took effect",
            "the connection dropped",
            "more often than with no fault: 42=bill",
            "with no fault. To replay it",
            "@FaultTest(replay = \"disconnect after write:invoices#1\")");
    assertThat(
            run.results()
                .testEvents()
                .started()
                .map(event -> event.getTestDescriptor().getDisplayName()))
        .startsWith("no fault", "no fault", "disconnect after write:invoices#1");
    assertThat(Run.of(Replayed.class).failure())
        .hasMessageContaining("more often than with no fault: 42=bill");
  }

  static class Sound {
    @FaultTest(runs = 3)
    void test(Broker broker) {
      publish(broker, true);
    }
  }

  @Test
  void passingSearchSaysWhatItTriedAndLeftOut() {
    assertThat(
            Run.of(Sound.class)
                .passed(5)
                .results()
                .allEvents()
                .reportingEntryPublished()
                .map(event -> event.getPayload().orElseThrow().toString()))
        .singleElement()
        .asString()
        .contains("Never tried: ", "with 3 of ");
  }

  @Test
  void isSkippedOnARealTarget() {
    try (Broker cluster = Broker.builder().start()) {
      assertThat(
              Run.of(Map.of("embeddedbroker.target", cluster.bootstrapServers()), Sound.class)
                  .skip())
          .hasMessageContaining("A fault search");
    }
  }

  static class FailsClean {
    @FaultTest
    void test(Broker broker) {
      throw new IllegalStateException("its own");
    }
  }

  static class OnlyInjected {
    @FaultTest
    void test(Producer<String, String> producer) throws Exception {
      producer.send(new ProducerRecord<>("orders", "tea")).get();
    }
  }

  static class StepNeverComes {
    @FaultTest(replay = "disconnect after write:other#1")
    void test(Broker broker) {
      publish(broker, true);
    }
  }

  static class KeepsState {
    static int runs;

    @FaultTest
    void test(Broker broker) {
      publish(broker, true);
      assertThat(runs++).isZero();
    }
  }

  @Test
  void neverPassesWithoutAFaultAndNeverBlamesOneWrongly() {
    assertThat(Run.of(FailsClean.class).failure()).hasMessage("its own");
    assertThat(Run.of(OnlyInjected.class).failure()).hasMessageContaining("nothing to strike");
    assertThat(Run.of(StepNeverComes.class).failure()).hasMessageContaining("never struck");
    assertThat(Run.of(KeepsState.class).failure()).hasMessageContaining("now fails with no fault");
  }
}
