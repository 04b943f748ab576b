package bugs;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import dev.embeddedbroker.junit.FaultTest;
import io.smallrye.config.PropertiesConfigSource;
import io.smallrye.config.SmallRyeConfigBuilder;
import io.smallrye.mutiny.Uni;
import io.smallrye.reactive.messaging.kafka.KafkaCDIEvents;
import io.smallrye.reactive.messaging.kafka.KafkaConnectorIncomingConfiguration;
import io.smallrye.reactive.messaging.kafka.impl.KafkaSource;
import io.vertx.mutiny.core.Vertx;
import java.lang.reflect.Proxy;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import javax.enterprise.event.Event;
import javax.enterprise.inject.Instance;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.common.serialization.StringDeserializer;

/** Builds the connector's source as the container does for a blocking {@code @Incoming} method. */
@EmbeddedBroker(topics = {"orders:2", "invoices"})
class SmallRyeTest {
  @FaultTest
  void commitsWhatIsAcknowledged(Broker broker) {
    Shop.order(broker, 0, 24);
    try (var app = broker.application(SmallRyeTest::start)) {
      broker.flow("orders", "invoices").assertAtLeastOnce();
      Shop.order(broker, 24, 30);
      broker.group(Shop.GROUP).awaitCaughtUp();
    }
  }

  private static AutoCloseable start(Map<String, Object> address) {
    Shop shop = new Shop(address);
    Vertx vertx = Vertx.vertx();
    ExecutorService worker = Executors.newSingleThreadExecutor();
    KafkaCDIEvents unobserved =
        new KafkaCDIEvents() {
          @Override
          public Event<Consumer<?, ?>> consumer() {
            return noBeans(Event.class);
          }
        };
    KafkaSource<String, String> source =
        new KafkaSource<>(
            vertx,
            Shop.GROUP,
            channel(address),
            noBeans(Instance.class),
            unobserved,
            noBeans(Instance.class),
            -1);
    source
        .getStream()
        .onItem()
        .transformToUniAndConcatenate(
            order ->
                Uni.createFrom()
                    .item(order)
                    .emitOn(worker)
                    .invoke(() -> shop.bill(order.getKey()))
                    .onFailure()
                    .retry()
                    .indefinitely()
                    .chain(() -> Uni.createFrom().completionStage(order.ack())))
        .subscribe()
        .with(acknowledged -> {});
    return () -> {
      source.closeQuietly();
      worker.shutdownNow();
      vertx.closeAndAwait();
      shop.close();
    };
  }

  private static KafkaConnectorIncomingConfiguration channel(Map<String, Object> address) {
    Map<String, String> channel =
        Map.ofEntries(
            Map.entry("channel-name", "orders"),
            Map.entry("bootstrap.servers", (String) address.get("bootstrap.servers")),
            Map.entry("auto.offset.reset", "earliest"),
            Map.entry("value.deserializer", StringDeserializer.class.getName()),
            Map.entry("tracing-enabled", "false"),
            Map.entry("health-enabled", "false"));
    return new KafkaConnectorIncomingConfiguration(
        new SmallRyeConfigBuilder()
            .withSources(new PropertiesConfigSource(channel, "channel", 100))
            .build());
  }

  @SuppressWarnings("unchecked")
  private static <T> T noBeans(Class<?> type) {
    return (T)
        Proxy.newProxyInstance(
            type.getClassLoader(),
            new Class<?>[] {type},
            (proxy, method, arguments) ->
                switch (method.getName()) {
                  case "select" -> proxy;
                  case "isUnsatisfied" -> true;
                  default -> null;
                });
  }
}
