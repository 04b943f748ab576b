package frozen;

import io.smallrye.config.SmallRyeConfigBuilder;
import io.smallrye.mutiny.Uni;
import io.smallrye.reactive.messaging.kafka.KafkaRecord;
import io.smallrye.reactive.messaging.kafka.KafkaRecordBatch;
import io.smallrye.reactive.messaging.kafka.transactions.KafkaTransactions;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.inject.se.SeContainer;
import jakarta.enterprise.inject.se.SeContainerInitializer;
import jakarta.inject.Inject;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.eclipse.microprofile.config.spi.ConfigProviderResolver;
import org.eclipse.microprofile.reactive.messaging.Channel;
import org.eclipse.microprofile.reactive.messaging.Incoming;

/** Charges a batch of orders in one transaction, with a producer from a pool. */
@ApplicationScoped
public class Charging {
  private static final Map<String, String> ORDERS =
      Map.of(
          "connector", "smallrye-kafka",
          "group.id", "billing",
          "auto.offset.reset", "earliest",
          "isolation.level", "read_committed",
          "value.deserializer", StringDeserializer.class.getName(),
          "batch", "true",
          "commit-strategy", "ignore",
          "failure-strategy", "ignore");
  private static final Map<String, String> CHARGES =
      Map.of(
          "connector", "smallrye-kafka",
          "transactional.id", "billing",
          "pooled-producer", "true",
          "acks", "all",
          "value.serializer", StringSerializer.class.getName());

  @Inject
  @Channel("charges")
  KafkaTransactions<String> charges;

  static SeContainer start(Map<String, Object> config) {
    var settings = new HashMap<String, String>();
    settings.put(
        "mp.messaging.connector.smallrye-kafka.bootstrap.servers", Settings.address(config));
    ORDERS.forEach((name, value) -> settings.put("mp.messaging.incoming.orders." + name, value));
    CHARGES.forEach((name, value) -> settings.put("mp.messaging.outgoing.charges." + name, value));
    // MicroProfile keeps one config for each class loader, and an earlier instance may have set it.
    var configs = ConfigProviderResolver.instance();
    configs.releaseConfig(configs.getConfig());
    configs.registerConfig(
        new SmallRyeConfigBuilder().withDefaultValues(settings).build(),
        Thread.currentThread().getContextClassLoader());
    return SeContainerInitializer.newInstance().addBeanClasses(Charging.class).initialize();
  }

  @Incoming("orders")
  public Uni<Void> charge(KafkaRecordBatch<String, String> orders) {
    return charges.withTransactionAndAck(
        orders,
        emitter -> {
          for (var order : orders) {
            emitter.send(KafkaRecord.of(order.getKey(), "charge for " + order.getPayload()));
          }
          return Uni.createFrom().voidItem();
        });
  }
}
