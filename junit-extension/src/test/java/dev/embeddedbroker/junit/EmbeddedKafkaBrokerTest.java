package dev.embeddedbroker.junit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.embeddedbroker.Broker;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.errors.TopicExistsException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.kafka.test.EmbeddedKafkaBroker;
import org.springframework.kafka.test.utils.KafkaTestUtils;

/** spring-kafka-test's interface in a test with no Spring context, and no Kafka server at hand. */
@EmbeddedBroker(topics = "spring-declared", partitions = 2)
class EmbeddedKafkaBrokerTest {
  @BeforeEach
  void addTopic(EmbeddedKafkaBroker kafka) {
    kafka.addTopics("spring-added");
  }

  @Test
  void addsTopicsAndRemembersThem(EmbeddedKafkaBroker kafka, Broker broker) {
    var results =
        kafka.addTopicsWithResults(
            new NewTopic("spring-wide", 5, (short) 1), new NewTopic("spring-added", 1, (short) 1));

    assertThat(results).containsEntry("spring-wide", null);
    assertThat(results.get("spring-added")).hasCauseInstanceOf(TopicExistsException.class);
    assertThat(kafka.getTopics())
        .containsExactlyInAnyOrder("spring-declared", "spring-added", "spring-wide");
    assertThat(broker.topic("spring-added").partitionCount())
        .isEqualTo(kafka.getPartitionsPerTopic())
        .isEqualTo(2);
    assertThat(broker.topic("spring-wide").partitionCount()).isEqualTo(5);
    assertThatThrownBy(() -> kafka.addTopics("spring-declared"))
        .hasMessageContaining("already exists");
  }

  @Test
  void consumesFromTheStartOrTheEnd(
      EmbeddedKafkaBroker kafka,
      Producer<String, String> producer,
      @InjectClient(config = "auto.offset.reset=latest") Consumer<String, String> fromStart,
      @InjectClient(config = "group.protocol=consumer") Consumer<String, String> fromEnd)
      throws Exception {
    producer.send(new ProducerRecord<>("spring-added", "old")).get();

    kafka.consumeFromAllEmbeddedTopics(fromStart);
    assertThat(KafkaTestUtils.getSingleRecord(fromStart, "spring-added").value()).isEqualTo("old");

    kafka.consumeFromAnEmbeddedTopic(fromEnd, true, "spring-added");
    producer.send(new ProducerRecord<>("spring-added", "new"));
    assertThat(KafkaTestUtils.getSingleRecord(fromEnd, "spring-added").value()).isEqualTo("new");
  }

  @Test
  void refusesWhatItCannotDo(EmbeddedKafkaBroker kafka, Consumer<String, String> consumer) {
    assertThatIllegalStateException()
        .isThrownBy(() -> kafka.consumeFromAnEmbeddedTopic(consumer, "typo"))
        .withMessageContainingAll("typo", "spring-declared");
    assertThatIllegalStateException()
        .isThrownBy(() -> kafka.kafkaPorts(1))
        .withMessageContaining("running already");
  }
}
