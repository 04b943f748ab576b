package dev.embeddedbroker.quarkus;

import dev.embeddedbroker.kit.ManagedBroker;
import io.quarkus.test.common.QuarkusTestResourceConfigurableLifecycleManager;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import org.eclipse.microprofile.config.ConfigProvider;
import org.jspecify.annotations.Nullable;
import org.opentest4j.TestAbortedException;

/** Starts the broker before the application, which then starts no container for Kafka. */
public final class BrokerResource
    implements QuarkusTestResourceConfigurableLifecycleManager<EmbeddedBroker> {
  // Quarkus runs one application at a time, and gives its callbacks no way to a resource.
  static final AtomicReference<@Nullable ManagedBroker> RUNNING = new AtomicReference<>();

  private @Nullable EmbeddedBroker annotation;
  private @Nullable ManagedBroker kafka;

  @Override
  public void init(EmbeddedBroker declared) {
    annotation = declared;
  }

  @Override
  public Map<String, String> start() {
    ManagedBroker opened =
        ManagedBroker.open(Objects.requireNonNull(annotation), TestAbortedException.class);
    kafka = opened;
    RUNNING.set(opened);
    Map<String, String> properties =
        opened.applicationProperties("kafka.", ConfigProvider.getConfig().getPropertyNames());
    properties.put("kafka-streams.bootstrap.servers", opened.broker().bootstrapServers());
    String registry = properties.get("kafka.schema.registry.url");
    if (registry != null) {
      properties.put("mp.messaging.connector.smallrye-kafka.schema.registry.url", registry);
    }
    return properties;
  }

  @Override
  public void inject(Object test) {
    Objects.requireNonNull(kafka).inject(test);
  }

  @Override
  public void stop() {
    if (kafka != null) {
      RUNNING.compareAndSet(kafka, null);
      kafka.close();
    }
  }
}
