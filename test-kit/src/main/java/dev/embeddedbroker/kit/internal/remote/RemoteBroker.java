package dev.embeddedbroker.kit.internal.remote;

import dev.embeddedbroker.Application;
import dev.embeddedbroker.Broker;
import dev.embeddedbroker.BrokerClock;
import dev.embeddedbroker.BrokerClosedException;
import dev.embeddedbroker.BrokerListener;
import dev.embeddedbroker.Faults;
import dev.embeddedbroker.Flow;
import dev.embeddedbroker.Node;
import dev.embeddedbroker.RecordedRequest;
import dev.embeddedbroker.Report;
import dev.embeddedbroker.SchemaRegistry;
import dev.embeddedbroker.StoredRecord;
import dev.embeddedbroker.Topic;
import dev.embeddedbroker.internal.hooks.Additions;
import dev.embeddedbroker.internal.hooks.RegistryHost;
import dev.embeddedbroker.internal.hooks.TestHooks;
import dev.embeddedbroker.internal.shared.fixture.Fixture;
import dev.embeddedbroker.internal.shared.handle.StreamsConfigs;
import dev.embeddedbroker.internal.shared.text.TopicText;
import dev.embeddedbroker.internal.shared.text.Words;
import dev.embeddedbroker.internal.shared.time.Uninterrupted;
import dev.embeddedbroker.internal.shared.wait.AbstractTopic;
import dev.embeddedbroker.internal.shared.wait.EndChecks;
import dev.embeddedbroker.internal.shared.wait.FlowChecks;
import dev.embeddedbroker.internal.shared.wait.Idle;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * A test's view of real Kafka. A control that only the embedded broker has is one line, here and in
 * the handles: {@code throw embeddedOnly("Broker.faults()");}
 */
public final class RemoteBroker implements Broker, TestHooks {
  private final RemoteCluster cluster;
  private final Creations creations;
  private final Runnable cleanUp;
  private final Duration timeout;
  private final Idle idle;
  private final EndChecks endChecks;
  private final StreamsConfigs streams = new StreamsConfigs();
  private final Map<String, RemoteGroup> groups = new ConcurrentHashMap<>();
  private final Set<String> askedForTopics = ConcurrentHashMap.newKeySet();
  private final Map<TopicPartition, Long> startsOfTest = new ConcurrentHashMap<>();
  private final Set<String> earlierGroups = ConcurrentHashMap.newKeySet();
  private final Set<String> earlierTopics = ConcurrentHashMap.newKeySet();
  private final List<Application> applications = new CopyOnWriteArrayList<>();
  private final AtomicBoolean closed = new AtomicBoolean();

  private List<Map.Entry<String, Fixture>> fixtures = List.of();
  private @Nullable RegistryHost registry;
  private boolean kafkaDefaults;

  private RemoteBroker(
      RemoteCluster cluster, Creations creations, Duration timeout, Runnable cleanUp) {
    this.timeout = timeout;
    this.idle = new Idle(new RemoteWork(this, earlierGroups), timeout);
    this.endChecks = new EndChecks(idle);
    this.cluster = cluster;
    this.creations = creations;
    this.cleanUp = cleanUp;
  }

  /** Creates the topics. {@code cleanUp} runs once: if that fails, or else at the close. */
  public static RemoteBroker open(
      RemoteCluster cluster,
      List<NewTopic> topics,
      Additions additions,
      Creations creations,
      Duration timeout,
      Runnable cleanUp) {
    RemoteBroker broker = new RemoteBroker(cluster, creations, timeout, cleanUp);
    try {
      broker.earlierGroups.addAll(cluster.groupIds());
      broker.earlierTopics.addAll(cluster.topicNames());
      creations.create(topics);
      broker.registry = additions.startRegistry(timeout);
      if (broker.registry != null) {
        broker.registry.setClusterId(
            () -> cluster.get(cluster.admin().describeCluster().clusterId()));
      }
      broker.kafkaDefaults = additions.kafkaDefaults();
      broker.fixtures = additions.fixtures();
      broker.loadFixtures();
      return broker;
    } catch (RuntimeException | AssertionError failure) {
      try (broker) {
        throw failure;
      }
    }
  }

  public void loadFixtures() {
    AbstractTopic.loadAll(this, fixtures);
  }

  public void removeRegistryFaults() {
    if (registry != null) {
      registry.removeFaults();
    }
  }

  @Override
  public SchemaRegistry schemaRegistry() {
    return RegistryHost.require(registry);
  }

  public Creations creations() {
    return creations;
  }

  @Override
  public String bootstrapServers() {
    return String.valueOf(cluster.clientConfig().get("bootstrap.servers"));
  }

  @Override
  public Map<String, Object> clientConfig() {
    return RegistryHost.addTo(cluster.clientConfig(), registry);
  }

  @Override
  public Map<String, Object> clientConfig(String user) {
    throw embeddedOnly("Broker.clientConfig(user)");
  }

  @Override
  public Map<String, Object> streamsConfig(String applicationId) {
    return streams.make(
        RegistryHost.addTo(cluster().clientConfig(), registry), applicationId, kafkaDefaults);
  }

  @Override
  public void awaitIdle() {
    awaitIdle(timeout);
  }

  @Override
  public void awaitIdle(Duration limit) {
    idle.await(limit);
  }

  @Override
  public void idleWhen(BooleanSupplier condition) {
    idle.when(condition);
  }

  @Override
  public Map<String, Object> connectionConfig() {
    return clientConfig();
  }

  @Override
  public Map<String, Object> connectionConfig(String user) {
    return clientConfig(user);
  }

  @Override
  public Map<String, Object> shortTimers() {
    return Map.of();
  }

  @Override
  public Optional<RegistryHost> registry() {
    return Optional.ofNullable(registry);
  }

  @Override
  public List<String> topicNames() {
    Set<String> inUse = topicsInUse();
    return cluster().topicNames().stream()
        .filter(name -> inUse.contains(name) || !earlierTopics.contains(name))
        .toList();
  }

  @Override
  public List<StoredRecord> peek(String topic) {
    return new RemoteTopic(this, topic).records();
  }

  @Override
  public void load(List<Map.Entry<String, Fixture>> records) {
    AbstractTopic.loadAll(this, records);
  }

  @Override
  public Idle idle() {
    return idle;
  }

  @Override
  public Topic topic(String name) {
    askedForTopics.add(TopicText.checkedName(name));
    return new RemoteTopic(this, name);
  }

  @Override
  public Flow flow(String from, String to, String... orTo) {
    return FlowChecks.of(this, idle, endChecks, from, to, orTo);
  }

  @Override
  public void step(String name) {
    Objects.requireNonNull(name, "The name of a step");
  }

  @Override
  public Application application(Function<Map<String, Object>, ? extends AutoCloseable> start) {
    Application application = new RemoteApplication(this, start);
    application.restart();
    applications.add(application);
    return application;
  }

  /** One for each id, because it remembers what the group was assigned. */
  @Override
  public RemoteGroup group(String id) {
    return groups.computeIfAbsent(
        Objects.requireNonNull(id, "The id of a group"), same -> new RemoteGroup(this, id));
  }

  @Override
  public BrokerListener listener(String name) {
    throw embeddedOnly("Broker.listener()");
  }

  @Override
  public Node node(int id) {
    throw embeddedOnly("Broker.node()");
  }

  @Override
  public Report report() {
    throw embeddedOnly("Broker.report()");
  }

  @Override
  public List<RecordedRequest> requests() {
    throw embeddedOnly("Broker.requests()");
  }

  @Override
  public Faults faults() {
    throw embeddedOnly("Broker.faults()");
  }

  @Override
  public BrokerClock clock() {
    throw embeddedOnly("Broker.clock()");
  }

  @Override
  public void reset() {
    throw embeddedOnly("Broker.reset()");
  }

  @Override
  public void verify() {
    List<String> failures = new ArrayList<>(endChecks.verify());
    if (registry != null) {
      failures.addAll(registry.takeMissedFaults());
    }
    if (!failures.isEmpty()) {
      throw new AssertionError(Words.message(String.join("\n", failures)));
    }
  }

  @Override
  public synchronized void close() {
    if (!closed.get()) {
      Uninterrupted.run(this::verifyAndCleanUp);
    }
  }

  @Override
  public String toString() {
    return "Kafka at " + bootstrapServers();
  }

  /** The cluster, for as long as it is this test's. */
  RemoteCluster cluster() {
    if (closed.get()) {
      throw new BrokerClosedException(null);
    }
    return cluster;
  }

  Duration defaultTimeout() {
    return timeout;
  }

  Set<String> topicsInUse() {
    Set<String> topics = new HashSet<>(creations.topics());
    topics.addAll(askedForTopics);
    return topics;
  }

  /**
   * Where a partition began when the test did. For a topic that was there before, the first look
   * decides.
   */
  long startOfTest(TopicPartition partition, long startNow) {
    return startsOfTest.computeIfAbsent(
        partition, same -> earlierTopics.contains(partition.topic()) ? startNow : 0);
  }

  void testStartsAt(Map<TopicPartition, Long> starts) {
    startsOfTest.clear();
    startsOfTest.putAll(starts);
  }

  EndChecks endChecks() {
    return endChecks;
  }

  public Skips skips() {
    return cluster.skips();
  }

  public RuntimeException embeddedOnly(String control) {
    return cluster.skips().embeddedOnly(control);
  }

  private void verifyAndCleanUp() {
    try {
      verify();
    } finally {
      try (RegistryHost closing = registry) {
        applications.forEach(Application::close);
      } finally {
        closed.set(true);
        streams.deleteState();
        cleanUp.run();
      }
    }
  }
}
