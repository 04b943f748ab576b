package frozen;

import io.confluent.parallelconsumer.ParallelConsumerOptions;
import io.confluent.parallelconsumer.ParallelConsumerOptions.CommitMode;
import io.confluent.parallelconsumer.ParallelEoSStreamProcessor;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/** Credits points for each order exactly once, for many orders at once. */
final class Crediting {
  private Crediting() {}

  static AutoCloseable start(Map<String, Object> config) {
    var reading = new HashMap<>(Settings.consumer(config));
    reading.put("isolation.level", "read_committed");
    var writing = new HashMap<>(Settings.producer(config));
    // Instances run side by side, and the group fences one that has lost its partitions.
    writing.put("transactional.id", "crediting-" + UUID.randomUUID());
    var consumer = new KafkaConsumer<>(reading, new StringDeserializer(), new StringDeserializer());
    var producer = new KafkaProducer<>(writing, new StringSerializer(), new StringSerializer());
    var processor =
        new ParallelEoSStreamProcessor<>(
            ParallelConsumerOptions.<String, String>builder()
                .consumer(consumer)
                .producer(producer)
                .commitMode(CommitMode.PERIODIC_TRANSACTIONAL_PRODUCER)
                .build());
    // The faulty release's default. Later ones commit more often, which would hide the difference.
    processor.setTimeBetweenCommits(Duration.ofSeconds(5));
    processor.subscribe(List.of("orders"));
    processor.pollAndProduce(order -> new ProducerRecord<>("credits", order.key(), "10 points"));
    return processor;
  }
}
