package frozen;

import io.micronaut.configuration.kafka.annotation.ErrorStrategy;
import io.micronaut.configuration.kafka.annotation.ErrorStrategyValue;
import io.micronaut.configuration.kafka.annotation.KafkaClient;
import io.micronaut.configuration.kafka.annotation.KafkaKey;
import io.micronaut.configuration.kafka.annotation.KafkaListener;
import io.micronaut.configuration.kafka.annotation.OffsetReset;
import io.micronaut.configuration.kafka.annotation.OffsetStrategy;
import io.micronaut.configuration.kafka.annotation.Topic;
import io.micronaut.context.ApplicationContext;
import io.micronaut.core.annotation.Blocking;
import java.util.Map;
import org.apache.kafka.clients.producer.RecordMetadata;
import reactor.core.publisher.Mono;

/** Reserves each order's item through a reactive client. A failed order is tried again. */
@KafkaListener(
    groupId = "reserving",
    offsetReset = OffsetReset.EARLIEST,
    offsetStrategy = OffsetStrategy.SYNC,
    errorStrategy =
        @ErrorStrategy(value = ErrorStrategyValue.RETRY_ON_ERROR, retryCount = Integer.MAX_VALUE))
class Reserving {
  private final Shelves shelves;
  private final Reservations reservations;

  Reserving(Shelves shelves, Reservations reservations) {
    this.shelves = shelves;
    this.reservations = reservations;
  }

  static ApplicationContext start(Map<String, Object> config, Shelves shelves) {
    return ApplicationContext.builder()
        .deduceEnvironment(false)
        .properties(Map.of("kafka.bootstrap.servers", Settings.address(config)))
        .build()
        .registerSingleton(Shelves.class, shelves)
        .start();
  }

  /** It blocks so that an offset is committed only after its order is done. */
  @Blocking
  @Topic("orders")
  Mono<RecordMetadata> reserve(@KafkaKey String order, String item) {
    return shelves.reserve(item).flatMap(shelf -> reservations.write(order, shelf));
  }

  /** Another service. */
  interface Shelves {
    Mono<String> reserve(String item);
  }

  @KafkaClient(acks = KafkaClient.Acknowledge.ALL)
  interface Reservations {
    @Topic("reservations")
    Mono<RecordMetadata> write(@KafkaKey String order, String shelf);
  }
}
