package frozen;

import io.confluent.parallelconsumer.ParallelConsumerOptions;
import io.confluent.parallelconsumer.ParallelStreamProcessor;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/** Asks a fraud service to score many orders at once. A failed order is tried again. */
final class Scoring {
  private Scoring() {}

  static AutoCloseable start(Map<String, Object> config, UnaryOperator<String> fraud) {
    var settings = new HashMap<>(Settings.consumer(config));
    settings.put("isolation.level", "read_committed");
    var consumer =
        new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer());
    var producer =
        new KafkaProducer<>(
            Settings.producer(config), new StringSerializer(), new StringSerializer());
    var processor =
        ParallelStreamProcessor.createEosStreamProcessor(
            ParallelConsumerOptions.<String, String>builder()
                .consumer(consumer)
                .producer(producer)
                .build());
    processor.subscribe(List.of("orders"));
    processor.pollAndProduce(
        order -> new ProducerRecord<>("scores", order.key(), fraud.apply(order.key())));
    return processor;
  }
}
