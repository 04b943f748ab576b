package dev.embeddedbroker.internal.runtime;

import dev.embeddedbroker.Application;
import dev.embeddedbroker.Broker;
import dev.embeddedbroker.BrokerClock;
import dev.embeddedbroker.BrokerClosedException;
import dev.embeddedbroker.BrokerListener;
import dev.embeddedbroker.Faults;
import dev.embeddedbroker.Flow;
import dev.embeddedbroker.Group;
import dev.embeddedbroker.Node;
import dev.embeddedbroker.RecordedRequest;
import dev.embeddedbroker.Report;
import dev.embeddedbroker.SchemaRegistry;
import dev.embeddedbroker.StoredRecord;
import dev.embeddedbroker.internal.application.Applications;
import dev.embeddedbroker.internal.application.HooksHandle;
import dev.embeddedbroker.internal.handle.ClockHandle;
import dev.embeddedbroker.internal.handle.FaultsHandle;
import dev.embeddedbroker.internal.handle.GroupHandle;
import dev.embeddedbroker.internal.handle.ListenerHandle;
import dev.embeddedbroker.internal.handle.NodeHandle;
import dev.embeddedbroker.internal.handle.TopicHandle;
import dev.embeddedbroker.internal.handle.Verification;
import dev.embeddedbroker.internal.hooks.Additions;
import dev.embeddedbroker.internal.hooks.Hookable;
import dev.embeddedbroker.internal.hooks.Hooks;
import dev.embeddedbroker.internal.hooks.RegistryHost;
import dev.embeddedbroker.internal.hooks.TestHooks;
import dev.embeddedbroker.internal.loop.BrokerSpec;
import dev.embeddedbroker.internal.loop.Loop;
import dev.embeddedbroker.internal.loop.Port;
import dev.embeddedbroker.internal.page.ReportValue;
import dev.embeddedbroker.internal.shared.fixture.Fixture;
import dev.embeddedbroker.internal.shared.handle.StreamsConfigs;
import dev.embeddedbroker.internal.shared.text.TopicText;
import dev.embeddedbroker.internal.shared.text.Words;
import dev.embeddedbroker.internal.shared.time.Uninterrupted;
import dev.embeddedbroker.internal.shared.wait.AbstractTopic;
import dev.embeddedbroker.internal.shared.wait.FlowChecks;
import dev.embeddedbroker.internal.shared.wait.Idle;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The embedded {@link Broker}. */
final class RunningBroker implements Broker, TestHooks, Hookable {
  final Loop loop;
  private final StreamsConfigs streams = new StreamsConfigs();
  private final List<NodeHandle> nodes = new ArrayList<>();
  private final List<ListenerHandle> listeners = new ArrayList<>();

  private final Set<String> testClientIds = ConcurrentHashMap.newKeySet();
  private final AtomicReference<@Nullable Verification> verification = new AtomicReference<>();
  private final AtomicReference<@Nullable Applications> applications = new AtomicReference<>();

  private final @Nullable RegistryHost registry;
  private final List<Map.Entry<String, Fixture>> fixtures;
  private volatile boolean hasBeenReset;

  static RunningBroker with(BrokerSpec spec, Additions additions) {
    RegistryHost registry = additions.startRegistry(spec.timeout());
    RunningBroker broker = null;
    try {
      broker = new RunningBroker(spec, registry, additions.fixtures());
      AbstractTopic.loadAll(broker, additions.fixtures());
      return broker;
    } catch (RuntimeException failure) {
      try (registry;
          RunningBroker started = broker) {
        throw failure;
      }
    }
  }

  RunningBroker(BrokerSpec spec) {
    this(spec, null, List.of());
  }

  private RunningBroker(
      BrokerSpec spec, @Nullable RegistryHost registry, List<Map.Entry<String, Fixture>> fixtures) {
    this.registry = registry;
    this.fixtures = fixtures;
    List<Port> ports = Port.bindAll(spec.listeners(), "");
    loop = new Loop(spec, ports);
    for (int id = 0; id < spec.nodes(); id++) {
      nodes.add(new NodeHandle(loop, id, ports));
    }
    for (int first = 0; first < ports.size(); first += spec.nodes()) {
      listeners.add(
          new ListenerHandle(
              ports.subList(first, first + spec.nodes()),
              spec.security(),
              registry,
              !spec.kafkaDefaults()));
    }
    loop.start();
    if (registry != null) {
      registry.setClusterId(() -> loop.call(parts -> parts.domain.cluster().id()));
    }
  }

  @Override
  public String bootstrapServers() {
    return usualListener().bootstrapServers();
  }

  @Override
  public Map<String, Object> clientConfig() {
    return usualListener().clientConfig();
  }

  @Override
  public Map<String, Object> clientConfig(String user) {
    return usualListener().clientConfig(user);
  }

  @Override
  public BrokerListener listener(String name) {
    return listeners.stream()
        .filter(listener -> listener.name().equalsIgnoreCase(name))
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "There is no listener "
                        + name
                        + ". Those for clients are "
                        + listeners.stream().map(ListenerHandle::name).toList()));
  }

  @Override
  public Map<String, Object> streamsConfig(String applicationId) {
    if (loop.isClosed()) {
      throw new BrokerClosedException(null);
    }
    return streams.make(clientConfig(), applicationId, loop.spec().kafkaDefaults());
  }

  @Override
  public void awaitIdle() {
    awaitIdle(loop.defaultTimeout());
  }

  @Override
  public void awaitIdle(Duration timeout) {
    loop.readPendingInput();
    verification().idle.await(timeout);
  }

  @Override
  public void idleWhen(BooleanSupplier condition) {
    verification().idle.when(condition);
  }

  @Override
  public Map<String, Object> connectionConfig() {
    return usualListener().connectionConfig();
  }

  @Override
  public Map<String, Object> connectionConfig(String user) {
    return usualListener().connectionConfig(user);
  }

  @Override
  public Map<String, Object> shortTimers() {
    return usualListener().shortTimers();
  }

  @Override
  public Optional<RegistryHost> registry() {
    return Optional.ofNullable(registry);
  }

  @Override
  public List<String> topicNames() {
    return loop.call(
        parts ->
            parts.domain.cluster().topics().stream()
                .filter(topic -> !topic.isInternal())
                .map(topic -> topic.name())
                .toList());
  }

  @Override
  public List<StoredRecord> peek(String topic) {
    return topic(topic).peek();
  }

  @Override
  public void load(List<Map.Entry<String, Fixture>> records) {
    AbstractTopic.loadAll(this, records);
  }

  @Override
  public Idle idle() {
    return verification().idle;
  }

  @Override
  public TopicHandle topic(String name) {
    return new TopicHandle(this, loop, verification(), TopicText.checkedName(name));
  }

  @Override
  public Flow flow(String from, String to, String... orTo) {
    return FlowChecks.of(this, verification().idle, verification().checks, from, to, orTo);
  }

  @Override
  public Application application(Function<Map<String, Object>, ? extends AutoCloseable> start) {
    return applications().startInThisJvm(start);
  }

  @Override
  public Application processes(Function<Map<String, Object>, ? extends AutoCloseable> start) {
    return applications().startAsProcesses(start);
  }

  @Override
  public void step(String name) {
    if (Objects.requireNonNull(name, "The name of a step").isBlank()) {
      throw new IllegalArgumentException("The name of a step cannot be blank");
    }
    Applications started = applications.get();
    if (started != null && started.failsOutside("step", name, false)) {
      throw new IllegalStateException("The fault search has failed the step " + Words.quoted(name));
    }
  }

  @Override
  public String boundAddress() {
    return listeners.get(0).ports().get(0).bound.address();
  }

  @Override
  public Hooks hooks() {
    return new HooksHandle(loop, verification().idle, applications(), hasBeenReset);
  }

  @Override
  public Set<String> testClientIds() {
    return testClientIds;
  }

  @Override
  public SchemaRegistry schemaRegistry() {
    return RegistryHost.require(registry);
  }

  @Override
  public Group group(String id) {
    return new GroupHandle(
        this, loop, verification(), Objects.requireNonNull(id, "The id of a group"));
  }

  @Override
  public Node node(int id) {
    if (id < 0 || id >= nodes.size()) {
      throw new IllegalArgumentException(
          "There is no node " + id + ": the broker has " + nodes.size() + ", and ids count from 0");
    }
    return nodes.get(id);
  }

  @Override
  public List<RecordedRequest> requests() {
    return loop.call(parts -> parts.journal.requests());
  }

  @Override
  public Report report() {
    return loop.call(parts -> ReportValue.of(parts.reporter().facts(registry)));
  }

  @Override
  public Faults faults() {
    return new FaultsHandle(loop, verification());
  }

  @Override
  public BrokerClock clock() {
    return new ClockHandle(loop);
  }

  @Override
  public void verify() {
    try {
      verification().verify(List.of());
    } finally {
      if (!loop.isClosed()) {
        loop.change(
            parts -> {
              parts.removed.beginTest();
              parts.work.testEnded();
            });
      }
    }
  }

  @Override
  public void reset() {
    hasBeenReset = true;
    nodes.forEach(NodeHandle::resumeReplication);
    nodes.forEach(NodeHandle::start);
    if (registry != null) {
      registry.removeFaults();
    }
    try {
      new Reset(loop, verification(), applications.get()).run();
    } finally {
      AbstractTopic.loadAll(this, fixtures);
    }
  }

  @Override
  public synchronized void close() {
    try {
      if (!loop.isClosed()) {
        Uninterrupted.run(this::verifyAndCloseApplications);
      }
    } finally {
      closeLoopAndPorts();
    }
  }

  @Override
  public String toString() {
    return "Embedded broker at " + bootstrapServers();
  }

  private ListenerHandle usualListener() {
    Applications started = applications.get();
    return started == null
        ? listeners.get(0)
        : started.ofThisThread().map(each -> each.listener).orElse(listeners.get(0));
  }

  // Made on first use, since its classes would load while the broker's thread competes for a core.
  private Verification verification() {
    return Objects.requireNonNull(
        verification.updateAndGet(made -> made != null ? made : new Verification(loop, registry)));
  }

  private Applications applications() {
    applications.compareAndSet(null, new Applications(loop, nodes, registry));
    return Objects.requireNonNull(applications.get());
  }

  private void verifyAndCloseApplications() {
    try {
      verification().verify(List.of());
    } finally {
      Applications started = applications.get();
      if (started != null) {
        started.closeAll();
      }
    }
  }

  private void closeLoopAndPorts() {
    try (registry) {
      loop.close();
    } finally {
      for (NodeHandle node : nodes) {
        node.releasePorts();
      }
      streams.deleteState();
    }
  }
}
