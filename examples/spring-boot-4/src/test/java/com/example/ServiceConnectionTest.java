package com.example;

import static org.assertj.core.api.Assertions.assertThat;

import dev.embeddedbroker.Broker;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.kafka.autoconfigure.KafkaConnectionDetails;
import org.springframework.boot.test.context.TestConfiguration;
import org.springframework.context.annotation.Bean;
import org.springframework.kafka.core.KafkaTemplate;

/** The embedded broker outranks the bean that {@code @ServiceConnection} or Docker Compose adds. */
@BillingIntegration
class ServiceConnectionTest {
  private static final Broker OTHER_CLUSTER = Broker.builder().start();

  @AfterAll
  static void close() {
    OTHER_CLUSTER.close();
  }

  @Test
  void nothingReachesTheOtherCluster(
      Broker broker, @Autowired KafkaTemplate<String, String> template) {
    template.send("orders", "42", "tea");

    assertThat(broker.topic("invoices").awaitRecords(1)).hasSize(1);
    assertThat(OTHER_CLUSTER.requests()).isEmpty();
  }

  @TestConfiguration
  static class Connection {
    @Bean
    KafkaConnectionDetails kafka() {
      return () -> List.of(OTHER_CLUSTER.bootstrapServers());
    }
  }
}
