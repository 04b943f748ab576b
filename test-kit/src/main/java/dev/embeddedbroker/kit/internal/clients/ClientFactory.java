package dev.embeddedbroker.kit.internal.clients;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.internal.hooks.Hookable;
import dev.embeddedbroker.internal.hooks.TestHooks;
import dev.embeddedbroker.internal.shared.text.ConfigText;
import dev.embeddedbroker.internal.shared.text.Names;
import dev.embeddedbroker.internal.shared.time.Uninterrupted;
import dev.embeddedbroker.kit.SetupException;
import dev.embeddedbroker.kit.internal.remote.RemoteBroker;
import dev.embeddedbroker.kit.internal.remote.WatchedAdmin;
import java.time.Duration;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.MetricName;

/** Makes one client, with the user's own kafka-clients. */
public final class ClientFactory {
  /** A test may leave a client that can never finish, and must end all the same. */
  private static final Duration CLOSING = Duration.ofSeconds(5);

  /** Shorter names can differ in two characters by chance. */
  private static final int LONG_NAME = 12;

  private final Broker broker;
  private final ClientRequest request;
  private final java.util.function.Consumer<Runnable> endings;

  /** Takes where to leave what closes the client. */
  public ClientFactory(
      Broker broker, ClientRequest request, java.util.function.Consumer<Runnable> endings) {
    this.broker = broker;
    this.request = request;
    this.endings = closing -> endings.accept(() -> Uninterrupted.run(closing));
  }

  public Object create() {
    try {
      Map<String, String> own = ConfigText.parse(request.config().toArray(String[]::new));
      own.keySet().forEach(this::refuseIfMisspelt);
      String user = request.user();
      TestHooks hooks = TestHooks.of(broker);
      // A test decides itself when its own consumer commits.
      Map<String, Object> config =
          new HashMap<>(user.isEmpty() ? hooks.connectionConfig() : hooks.connectionConfig(user));
      config.putAll(own);
      if (Admin.class.isAssignableFrom(request.type())) {
        return admin(config);
      }
      SerdeChoice serdes = new SerdeChoice(request, own);
      return Producer.class.isAssignableFrom(request.type())
          ? producer(config, serdes)
          : consumer(config, serdes);
    } catch (IllegalArgumentException | IllegalStateException | KafkaException e) {
      String cause = e.getCause() == null ? "" : ": " + e.getCause().getMessage();
      throw new SetupException(request.name() + ": " + e.getMessage() + cause, e);
    }
  }

  /**
   * A client ignores a name that it does not know. Only a serializer's own may be meant that way.
   */
  private void refuseIfMisspelt(String name) {
    Set<String> known = new TreeSet<>(ProducerConfig.configNames());
    known.addAll(ConsumerConfig.configNames());
    known.addAll(AdminClientConfig.configNames());
    String nearest = Names.nearest(name, known);
    String typed = name.toLowerCase(Locale.ROOT).replaceAll("[_-]", ".");
    int slips = name.length() < LONG_NAME ? 1 : 2;
    if (!known.contains(name) && Names.editDistance(typed, nearest) <= slips) {
      throw new IllegalArgumentException(
          "Unknown client config \"" + name + "\". The nearest valid name is \"" + nearest + "\".");
    }
  }

  // A client tells the id that it has made up for itself only in its metrics.
  private static Optional<String> clientId(Set<MetricName> metrics) {
    return metrics.stream()
        .map(name -> name.tags().get("client-id"))
        .filter(Objects::nonNull)
        .findAny();
  }

  private void spareFromSearch(Set<MetricName> metrics) {
    if (broker instanceof Hookable host) {
      clientId(metrics)
          .ifPresent(
              id -> {
                host.testClientIds().add(id);
                endings.accept(() -> host.testClientIds().remove(id));
              });
    }
  }

  private Admin admin(Map<String, Object> config) {
    Admin admin = Admin.create(config);
    endings.accept(() -> admin.close(CLOSING));
    // An override may point the client at another cluster, whose topics are not ours to delete.
    return broker instanceof RemoteBroker remote
            && request.type() == Admin.class
            && broker.bootstrapServers().equals(config.get("bootstrap.servers"))
        ? WatchedAdmin.of(admin, remote.creations())
        : admin;
  }

  private Producer<?, ?> producer(Map<String, Object> config, SerdeChoice serdes) {
    config.putIfAbsent("linger.ms", "0");
    Producer<?, ?> producer =
        new KafkaProducer<>(
            config,
            serdes.serializer(SerdeChoice.Part.KEY, config),
            serdes.serializer(SerdeChoice.Part.VALUE, config));
    spareFromSearch(producer.metrics().keySet());
    clientId(producer.metrics().keySet()).ifPresent(TestHooks.of(broker).idle()::addTestProducer);
    endings.accept(() -> producer.close(CLOSING));
    return producer;
  }

  @SuppressWarnings("deprecation") // The successor of close(Duration) came with kafka-clients 4.1.
  private Consumer<?, ?> consumer(Map<String, Object> config, SerdeChoice serdes) {
    if (!config.containsKey("group.id")) {
      String group = TestHooks.of(broker).idle().newTestGroup();
      config.put("group.id", group);
      if (broker instanceof RemoteBroker remote) {
        remote.creations().addGroup(group);
      }
    }
    config.putIfAbsent("auto.offset.reset", "earliest");
    config.putIfAbsent("fetch.max.wait.ms", "20");
    // Under the consumer protocol the broker sets the interval, and the client refuses one.
    if (!"consumer".equalsIgnoreCase(String.valueOf(config.get("group.protocol")))) {
      config.putIfAbsent("heartbeat.interval.ms", "100");
    }
    Consumer<?, ?> consumer =
        new KafkaConsumer<>(
            config,
            serdes.deserializer(SerdeChoice.Part.KEY, config),
            serdes.deserializer(SerdeChoice.Part.VALUE, config));
    spareFromSearch(consumer.metrics().keySet());
    endings.accept(() -> consumer.close(CLOSING));
    return consumer;
  }
}
