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
import java.util.Map;
import org.apache.kafka.clients.producer.RecordMetadata;

/** Finds each order's item in stock and writes a pick for it. A failed order is tried again. */
@KafkaListener(
    groupId = "picking",
    offsetReset = OffsetReset.EARLIEST,
    offsetStrategy = OffsetStrategy.SYNC,
    errorStrategy =
        @ErrorStrategy(value = ErrorStrategyValue.RETRY_ON_ERROR, retryCount = Integer.MAX_VALUE))
class Picking {
  private final Stock stock;
  private final Picks picks;

  Picking(Stock stock, Picks picks) {
    this.stock = stock;
    this.picks = picks;
  }

  static ApplicationContext start(Map<String, Object> config, Stock stock) {
    return ApplicationContext.builder()
        .deduceEnvironment(false)
        .properties(Map.of("kafka.bootstrap.servers", Settings.address(config)))
        .build()
        .registerSingleton(Stock.class, stock)
        .start();
  }

  @Topic("orders")
  void pick(@KafkaKey String order, String item) {
    stock.find(item);
    picks.write(order, item);
  }

  /** Another service. */
  interface Stock {
    void find(String item);
  }

  @KafkaClient(acks = KafkaClient.Acknowledge.ALL)
  interface Picks {
    @Topic("picks")
    RecordMetadata write(@KafkaKey String order, String item);
  }
}
