package bugs;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

/**
 * Fails on release 4.4.0, and also runs on real Kafka. A long search of TransactionalTest met it.
 * If a write is refused while an offset waits to be sent, the producer keeps that offset past the
 * abort. It then takes each commit of another partition for incomplete, and repeats it without end.
 * We found no public report.
 */
@EmbeddedBroker(topics = "orders:2")
class EndlessCommitAfterAnAbort {
  @Test
  void commitsAnotherPartition(Broker broker) throws Exception {
    try (Admin admin = Admin.create(broker.clientConfig())) {
      NewTopic invoices = new NewTopic("invoices", 1, (short) 1);
      admin.createTopics(List.of(invoices.configs(Map.of("max.message.bytes", "500")))).all().get();
    }
    Map<String, Object> config = Shop.producerConfig(broker.clientConfig());
    config.putAll(Map.of("transactional.id", "billing", "linger.ms", 0, "max.block.ms", 20_000));
    // The refusal must come while a new producer looks for the group's coordinator.
    for (int race = 0; race < 50; race++) {
      try (var producer = new KafkaProducer<String, String>(config)) {
        producer.initTransactions();
        producer.beginTransaction();
        try {
          producer.send(new ProducerRecord<>("invoices", "x".repeat(1000)));
          commit(producer, 0);
        } catch (KafkaException refused) {
          producer.abortTransaction();
        }
        producer.beginTransaction();
        commit(producer, 1);
      }
    }
  }

  @SuppressWarnings("removal")
  private static void commit(KafkaProducer<String, String> producer, int partition) {
    producer.sendOffsetsToTransaction(
        Map.of(new TopicPartition("orders", partition), new OffsetAndMetadata(0)),
        new ConsumerGroupMetadata(Shop.GROUP));
    producer.commitTransaction();
  }
}
