package dev.embeddedbroker.compat.scenario;

import static org.awaitility.Awaitility.await;

import dev.embeddedbroker.Broker;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/**
 * The topics and clients of one scenario. Names are unique, so scenarios can share a real Kafka and
 * run at the same time. Closing it closes its clients and deletes its topics.
 */
final class Scene implements AutoCloseable {
  /** Far above what a step takes, so that a busy machine fails nothing. */
  static final Duration PATIENCE = Duration.ofSeconds(60);

  private final Broker broker;
  private final String suffix = Long.toString(ThreadLocalRandom.current().nextLong() >>> 16, 36);
  private final Deque<AutoCloseable> resources = new ConcurrentLinkedDeque<>();
  private final List<String> topics = new CopyOnWriteArrayList<>();
  private final Admin admin;

  Scene(Broker broker) {
    this.broker = broker;
    this.admin = Admin.create(config("retry.backoff.ms", 10));
  }

  static void waitUntil(Callable<Boolean> condition) {
    await()
        .pollInSameThread()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(5))
        .atMost(PATIENCE)
        .until(condition);
  }

  /** Polls until at least that many records have come. */
  static <K, V> List<ConsumerRecord<K, V>> poll(
      org.apache.kafka.clients.consumer.Consumer<K, V> consumer, int count) {
    List<ConsumerRecord<K, V>> records = new ArrayList<>();
    waitUntil(
        () -> {
          consumer.poll(Duration.ofMillis(20)).forEach(records::add);
          return records.size() >= count;
        });
    return records;
  }

  static <V> List<V> values(List<? extends ConsumerRecord<?, V>> records) {
    return records.stream().<V>map(ConsumerRecord::value).toList();
  }

  static <T> T get(Future<T> future) {
    try {
      return future.get(PATIENCE.toSeconds(), TimeUnit.SECONDS);
    } catch (ExecutionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(e);
    } catch (InterruptedException | java.util.concurrent.TimeoutException e) {
      throw new IllegalStateException(e);
    }
  }

  /** A name for a topic, group or transaction that no other scenario uses. */
  String name(String base) {
    return base + "-" + suffix;
  }

  /**
   * Creates a topic, waits until it is served, and returns its name. Configs are name-value pairs.
   */
  String topic(String base, int partitions, String... configs) {
    String name = name(base);
    Map<String, String> config = new HashMap<>();
    for (int i = 0; i < configs.length; i += 2) {
      config.put(configs[i], configs[i + 1]);
    }
    get(
        admin
            .createTopics(
                List.of(
                    new NewTopic(name, Optional.of(partitions), Optional.empty()).configs(config)))
            .all());
    topics.add(name);
    // Real Kafka answers from the controller, a moment before the brokers know.
    waitUntil(() -> get(admin.listTopics().names()).contains(name));
    get(
        admin
            .listOffsets(
                IntStream.range(0, partitions)
                    .boxed()
                    .collect(
                        Collectors.toMap(
                            index -> new TopicPartition(name, index),
                            index -> OffsetSpec.latest())))
            .all());
    return name;
  }

  Admin admin() {
    return admin;
  }

  /** The broker's client config with more settings, as name-value pairs. */
  Map<String, Object> config(Object... settings) {
    Map<String, Object> config = new HashMap<>(broker.clientConfig());
    for (int i = 0; i < settings.length; i += 2) {
      config.put((String) settings[i], settings[i + 1]);
    }
    return config;
  }

  KafkaProducer<String, String> producer(Object... settings) {
    var producer =
        new KafkaProducer<>(config(settings), new StringSerializer(), new StringSerializer());
    resources.push(() -> producer.close(Duration.ZERO));
    return producer;
  }

  /** It starts at the earliest offset, commits only when told, and notices rebalances quickly. */
  KafkaConsumer<String, String> consumer(Object... settings) {
    Map<String, Object> config = config(settings);
    config.putIfAbsent("auto.offset.reset", "earliest");
    config.putIfAbsent("enable.auto.commit", false);
    config.putIfAbsent("fetch.max.wait.ms", 50);
    if (!"consumer".equalsIgnoreCase(String.valueOf(config.get("group.protocol")))) {
      config.putIfAbsent("heartbeat.interval.ms", 100);
    }
    return closing(new KafkaConsumer<>(config, new StringDeserializer(), new StringDeserializer()));
  }

  /** Sends the values to one partition and waits for the acknowledgements. */
  void send(String topic, int partition, String... values) {
    try (var producer = producer()) {
      Stream.of(values)
          .map(value -> producer.send(new ProducerRecord<>(topic, partition, null, value)))
          .toList()
          .forEach(Scene::get);
    }
  }

  /** Closes the resource with the scene, before those that were made earlier. */
  <T extends AutoCloseable> T closing(T resource) {
    resources.push(resource);
    return resource;
  }

  @Override
  public void close() throws Exception {
    try (admin) {
      for (AutoCloseable resource : resources) {
        resource.close();
      }
      topics.retainAll(get(admin.listTopics().names()));
      get(admin.deleteTopics(topics).all());
    }
  }
}
