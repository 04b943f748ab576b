package com.example;

import static org.assertj.core.api.Assertions.assertThat;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.SaslMechanism;
import dev.embeddedbroker.junit.EmbeddedBroker;
import java.time.Duration;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.kstream.KStream;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.test.context.TestConfiguration;
import org.springframework.context.annotation.Bean;
import org.springframework.kafka.annotation.EnableKafkaStreams;
import org.springframework.kafka.core.KafkaTemplate;

/** Boot's admin client, producer, consumer and streams all log in, with no setting in the test. */
@SpringBootTest(
    properties = {
      "spring.kafka.streams.application-id=archiver",
      "spring.kafka.streams.state-dir=target/streams",
      "spring.kafka.streams.properties.default.key.serde=org.apache.kafka.common.serialization.Serdes$StringSerde",
      "spring.kafka.streams.properties.default.value.serde=org.apache.kafka.common.serialization.Serdes$StringSerde"
    })
@EmbeddedBroker(
    topics = {"orders", "invoices"},
    tls = true,
    sasl = SaslMechanism.SCRAM_SHA_256)
class SecuredTest {
  @Test
  void orderIsBilledAndArchived(Broker broker, @Autowired KafkaTemplate<String, String> template) {
    assertThat(broker.topic("archive").partitionCount()).isEqualTo(3);

    template.send("orders", "42", "tea");

    var archived = broker.topic("archive").awaitRecords(1, Duration.ofMinutes(1));
    assertThat(archived.get(0).valueAsString()).isEqualTo("250 cents");
  }

  @TestConfiguration
  @EnableKafkaStreams
  static class Archiver {
    @Bean
    NewTopic archive() {
      return new NewTopic("archive", 3, (short) 1);
    }

    @Bean
    KStream<String, String> invoices(StreamsBuilder streams) {
      KStream<String, String> invoices = streams.stream("invoices");
      invoices.to("archive");
      return invoices;
    }
  }
}
