package dev.embeddedbroker.junit.internal.spring;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.internal.shared.text.Words;
import dev.embeddedbroker.kit.internal.remote.Polling;
import dev.embeddedbroker.kit.internal.remote.RemoteBroker;
import dev.embeddedbroker.kit.internal.remote.WatchedAdmin;
import dev.embeddedbroker.kit.internal.targets.Declaration;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TopicExistsException;
import org.jspecify.annotations.Nullable;
import org.springframework.kafka.test.EmbeddedKafkaBroker;

/** Our broker behind spring-kafka-test's interface. It needs kafka-clients, and no Kafka server. */
public final class EmbeddedKafkaAdapter implements EmbeddedKafkaBroker {
  private static final Duration ASSIGNMENT = Duration.ofSeconds(60);
  private static final Duration POLL = Duration.ofMillis(10);

  private final Broker broker;
  private final int partitions;
  private final Set<String> topics = ConcurrentHashMap.newKeySet();
  private volatile int adminTimeoutSeconds = 60;

  private EmbeddedKafkaAdapter(Broker broker, Declaration declaration) {
    this.broker = broker;
    partitions = declaration.partitionsOfATopic();
    declaration.toBuilder().topics().forEach(topic -> topics.add(topic.name()));
  }

  /** Typed as an object, so that a caller can be loaded where the interface is absent. */
  public static Object of(Broker broker, Declaration declaration) {
    return new EmbeddedKafkaAdapter(broker, declaration);
  }

  @Override
  public String getBrokersAsString() {
    return broker.bootstrapServers();
  }

  @Override
  public int getPartitionsPerTopic() {
    return partitions;
  }

  @Override
  public Set<String> getTopics() {
    return new HashSet<>(topics);
  }

  @Override
  public void addTopics(String... names) {
    addTopics(newTopics(names));
  }

  @Override
  public void addTopics(NewTopic... added) {
    addTopicsWithResults(added)
        .forEach(
            (name, failure) -> {
              if (failure != null) {
                throw new KafkaException(
                    "Cannot add the topic \"" + name + "\": " + failure.getMessage(), failure);
              }
            });
  }

  @Override
  public Map<String, @Nullable Exception> addTopicsWithResults(String... names) {
    return addTopicsWithResults(newTopics(names));
  }

  @Override
  public Map<String, @Nullable Exception> addTopicsWithResults(NewTopic... added) {
    Map<String, @Nullable Exception> results = new HashMap<>();
    Admin admin = Admin.create(broker.clientConfig());
    try {
      (broker instanceof RemoteBroker remote ? WatchedAdmin.of(admin, remote.creations()) : admin)
          .createTopics(List.of(added))
          .values()
          .forEach((name, answer) -> results.put(name, awaitCreation(name, answer)));
    } finally {
      admin.close(Duration.ZERO);
    }
    return results;
  }

  @Override
  public void consumeFromAllEmbeddedTopics(Consumer<?, ?> consumer) {
    consumeFromAllEmbeddedTopics(consumer, false);
  }

  @Override
  public void consumeFromAllEmbeddedTopics(Consumer<?, ?> consumer, boolean seekToEnd) {
    consumeFromEmbeddedTopics(consumer, seekToEnd, topics.toArray(String[]::new));
  }

  @Override
  public void consumeFromAnEmbeddedTopic(Consumer<?, ?> consumer, String topic) {
    consumeFromEmbeddedTopics(consumer, false, topic);
  }

  @Override
  public void consumeFromAnEmbeddedTopic(Consumer<?, ?> consumer, boolean seekToEnd, String topic) {
    consumeFromEmbeddedTopics(consumer, seekToEnd, topic);
  }

  @Override
  public void consumeFromEmbeddedTopics(Consumer<?, ?> consumer, String... names) {
    consumeFromEmbeddedTopics(consumer, false, names);
  }

  @Override
  public void consumeFromEmbeddedTopics(
      Consumer<?, ?> consumer, boolean seekToEnd, String... names) {
    List<String> unknown = Stream.of(names).filter(name -> !topics.contains(name)).toList();
    if (names.length == 0 || !unknown.isEmpty()) {
      throw new IllegalStateException(
          "Cannot consume from "
              + List.of(names)
              + ": the topics that were declared or added are "
              + new TreeSet<>(topics));
    }
    Collection<TopicPartition> assigned = awaitAssignment(consumer, List.of(names));
    if (seekToEnd) {
      consumer.seekToEnd(assigned);
    } else {
      consumer.seekToBeginning(assigned);
    }
    // A seek is lazy, and the end must be the one from before the test sends.
    assigned.forEach(consumer::position);
  }

  @Override
  public EmbeddedKafkaBroker adminTimeout(int seconds) {
    adminTimeoutSeconds = seconds;
    return this;
  }

  @Override
  public EmbeddedKafkaBroker kafkaPorts(int... ports) {
    throw alreadyRunning("Take its address from getBrokersAsString()");
  }

  @Override
  public EmbeddedKafkaBroker brokerProperties(Map<String, String> properties) {
    throw alreadyRunning("Use @EmbeddedBroker(config = ...)");
  }

  @Override
  public EmbeddedKafkaBroker brokerListProperty(String name) {
    throw alreadyRunning("Use @EmbeddedBroker(bootstrapServersProperty = ...)");
  }

  @Override
  public String toString() {
    return broker.toString();
  }

  private NewTopic[] newTopics(String... names) {
    return Stream.of(names)
        .distinct()
        .map(name -> new NewTopic(name, Optional.of(partitions), Optional.empty()))
        .toArray(NewTopic[]::new);
  }

  private @Nullable Exception awaitCreation(String name, KafkaFuture<Void> answer) {
    try {
      answer.get(adminTimeoutSeconds, TimeUnit.SECONDS);
      topics.add(name);
      return null;
    } catch (ExecutionException | java.util.concurrent.TimeoutException e) {
      // Tests call addTopicsWithResults to be sure of a topic that the application may have made.
      if (e.getCause() instanceof TopicExistsException) {
        topics.add(name);
      }
      return e;
    } catch (InterruptedException e) {
      throw Polling.interrupted(e);
    }
  }

  private static Collection<TopicPartition> awaitAssignment(
      Consumer<?, ?> consumer, List<String> names) {
    AtomicBoolean joined = new AtomicBoolean();
    consumer.subscribe(
        names,
        new ConsumerRebalanceListener() {
          @Override
          public void onPartitionsAssigned(Collection<TopicPartition> assigned) {
            // Under the consumer protocol, the first assignment can be an empty one.
            joined.set(!consumer.assignment().isEmpty());
          }

          @Override
          public void onPartitionsRevoked(Collection<TopicPartition> revoked) {}
        });
    long start = System.nanoTime();
    while (!joined.get()) {
      if (System.nanoTime() - start > ASSIGNMENT.toNanos()) {
        throw new IllegalStateException(
            "The consumer got no partition of "
                + names
                + " within "
                + Words.duration(ASSIGNMENT)
                + ". Do other members of its group have them?");
      }
      consumer.poll(POLL);
    }
    return consumer.assignment();
  }

  private static RuntimeException alreadyRunning(String advice) {
    return new IllegalStateException("The broker is running already. " + advice + ".");
  }
}
