package dev.embeddedbroker.junit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.StoredRecord;
import java.util.stream.Stream;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.core.env.Environment;
import org.springframework.test.context.TestPropertySource;
import org.springframework.test.context.junit.jupiter.SpringJUnitConfig;

class PayloadsTest {
  @EmbeddedBroker(fixtures = "orders=orders.jsonl", schemaRegistry = true)
  static class Plain {
    @RepeatedTest(2)
    void test(Broker broker) {
      assertThat(broker.topic("orders").records())
          .extracting(StoredRecord::valueAsString)
          .containsExactly("tea", "milk");
      assertThat(broker.clientConfig())
          .containsEntry("schema.registry.url", broker.schemaRegistry().url());
    }
  }

  @SpringJUnitConfig(FaultSearchTest.Billing.class)
  @TestPropertySource("/registry.properties")
  @EmbeddedBroker(
      topics = {"orders", "invoices"},
      fixtures = "orders=classpath:orders.jsonl",
      schemaRegistry = true)
  static class UnderSpring {
    @RepeatedTest(2)
    void test(Broker broker, @Autowired Environment environment) {
      broker.flow("orders", "invoices").assertExactlyOnce();
      assertThat(broker.topic("invoices").records()).hasSize(2);
      assertThat(
              Stream.of(
                      "spring.kafka.properties.schema.registry.url",
                      "spring.kafka.consumer.properties.schema.registry.url",
                      "shop.schema-registry-url")
                  .map(environment::getProperty))
          .containsOnly(broker.schemaRegistry().url());
    }
  }

  @Test
  void eachTestStartsWithItsFixturesAndARegistry() {
    Run.of(Plain.class).passed(2);
    SpringRuns.of(UnderSpring.class).passed(2);
  }
}
