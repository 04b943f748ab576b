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

/** Writes the invoices for a batch of orders, and commits the orders in the same transaction. */
@ApplicationScoped
public class Invoicing {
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
  private static final Map<String, String> INVOICES =
      Map.of(
          "connector", "smallrye-kafka",
          "transactional.id", "billing",
          "acks", "all",
          "value.serializer", StringSerializer.class.getName());

  @Inject
  @Channel("invoices")
  KafkaTransactions<String> invoices;

  static SeContainer start(Map<String, Object> config) {
    var settings = new HashMap<String, String>();
    settings.put(
        "mp.messaging.connector.smallrye-kafka.bootstrap.servers", Settings.address(config));
    ORDERS.forEach((name, value) -> settings.put("mp.messaging.incoming.orders." + name, value));
    INVOICES.forEach(
        (name, value) -> settings.put("mp.messaging.outgoing.invoices." + name, value));
    // MicroProfile keeps one config for each class loader, and an earlier instance may have set it.
    var configs = ConfigProviderResolver.instance();
    configs.releaseConfig(configs.getConfig());
    configs.registerConfig(
        new SmallRyeConfigBuilder().withDefaultValues(settings).build(),
        Thread.currentThread().getContextClassLoader());
    return SeContainerInitializer.newInstance().addBeanClasses(Invoicing.class).initialize();
  }

  @Incoming("orders")
  public Uni<Void> bill(KafkaRecordBatch<String, String> orders) {
    return invoices.withTransactionAndAck(
        orders,
        emitter -> {
          for (var order : orders) {
            emitter.send(KafkaRecord.of(order.getKey(), "invoice for " + order.getPayload()));
          }
          return Uni.createFrom().voidItem();
        });
  }
}
