package com.example;

import static org.assertj.core.api.Assertions.assertThat;

import dev.embeddedbroker.junit.EmbeddedBroker;
import java.time.Duration;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.springframework.kafka.test.EmbeddedKafkaBroker;
import org.springframework.kafka.test.utils.KafkaTestUtils;

// Was: @EmbeddedKafka(topics = "notes"). The body is as it was.
@EmbeddedBroker(topics = "notes", partitions = 2)
class MigratedWithoutContextTest {
  @Test
  void readsWhatWasSent(EmbeddedKafkaBroker kafka) {
    try (var producer = new KafkaProducer<Integer, String>(KafkaTestUtils.producerProps(kafka))) {
      producer.send(new ProducerRecord<>("notes", 1, 42, "hello"));
    }

    var note =
        KafkaTestUtils.getOneRecord(
            kafka.getBrokersAsString(), "reader", "notes", 1, true, false, Duration.ofSeconds(30));

    assertThat(note.value()).isEqualTo("hello");
  }
}
