package frozen;

import io.micronaut.configuration.kafka.annotation.KafkaClient;
import io.micronaut.configuration.kafka.annotation.KafkaKey;
import io.micronaut.configuration.kafka.annotation.KafkaListener;
import io.micronaut.configuration.kafka.annotation.OffsetReset;
import io.micronaut.configuration.kafka.annotation.OffsetStrategy;
import io.micronaut.configuration.kafka.annotation.Topic;
import io.micronaut.context.ApplicationContext;
import io.micronaut.messaging.exceptions.MessagingClientException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.producer.RecordMetadata;

/** Prints a label for each order, and commits each order once its label is written. */
@KafkaListener(
    groupId = "shipping",
    offsetReset = OffsetReset.EARLIEST,
    offsetStrategy = OffsetStrategy.SYNC_PER_RECORD)
class Shipping {
  private static final Duration PRINTING = Duration.ofMillis(200);

  private final Labels labels;

  Shipping(Labels labels) {
    this.labels = labels;
  }

  static ApplicationContext start(Map<String, Object> config) {
    return ApplicationContext.builder()
        .deduceEnvironment(false)
        .properties(Map.of("kafka.bootstrap.servers", Settings.address(config)))
        .start();
  }

  @Topic("orders")
  void ship(@KafkaKey String order, String item) {
    // Micronaut skips a record whose listener throws.
    while (true) {
      LockSupport.parkNanos(PRINTING.toNanos());
      try {
        labels.print(order, "label for " + item);
        return;
      } catch (MessagingClientException e) {
        System.err.println("Trying again after " + e);
      }
    }
  }

  @KafkaClient(acks = KafkaClient.Acknowledge.ALL)
  interface Labels {
    @Topic("labels")
    RecordMetadata print(@KafkaKey String order, String label);
  }
}
