package dev.embeddedbroker.internal.runtime;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.SaslMechanism;
import dev.embeddedbroker.internal.cluster.TopicNames;
import dev.embeddedbroker.internal.config.DeclaredConfigs;
import dev.embeddedbroker.internal.config.ListenerPlan;
import dev.embeddedbroker.internal.config.ListenerSpec;
import dev.embeddedbroker.internal.config.Policies;
import dev.embeddedbroker.internal.config.Presets;
import dev.embeddedbroker.internal.config.Release;
import dev.embeddedbroker.internal.hooks.Additions;
import dev.embeddedbroker.internal.hooks.BuilderHooks;
import dev.embeddedbroker.internal.hooks.DeclaredTopic;
import dev.embeddedbroker.internal.loop.BrokerSpec;
import dev.embeddedbroker.internal.protocol.Refusal;
import dev.embeddedbroker.internal.security.SecurityOptions;
import dev.embeddedbroker.internal.security.SecuritySpec;
import dev.embeddedbroker.internal.shared.fixture.Fixture;
import dev.embeddedbroker.internal.shared.text.ConfigText;
import dev.embeddedbroker.internal.shared.text.TopicText;
import dev.embeddedbroker.internal.shared.text.Words;
import dev.embeddedbroker.internal.shared.time.DefaultTimeout;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** Collects and checks a broker's description, on the caller's thread. */
public final class BrokerBuilder implements BuilderHooks {
  private static final int HIGHEST_PORT = 65_535;
  private static final int MOST_NODES = 1000;

  private final Map<String, DeclaredTopic> topics = new LinkedHashMap<>();
  private final Map<String, String> config = new LinkedHashMap<>();
  private int nodes = 1;
  private final Map<String, String> fileConfig = new LinkedHashMap<>();
  private final Map<Integer, Map<String, String>> nodeConfig = new HashMap<>();
  private String host = "";
  private String advertisedHost = "";
  private int port = -1;
  private boolean kafkaDefaults;
  private Release release = Release.CURRENT;
  private @Nullable Long seed;
  private @Nullable SecurityOptions security;
  private @Nullable Duration timeout;
  private final List<Map.Entry<String, Fixture>> fixtures = new ArrayList<>();
  private @Nullable InetSocketAddress registry;

  @Override
  public BrokerBuilder topic(String name, int partitions) {
    return topic(name, partitions, Map.of());
  }

  @Override
  public BrokerBuilder topic(String name, int partitions, Map<String, ?> topicConfig) {
    try {
      TopicNames.check(Objects.requireNonNull(name, "The name of a topic"));
    } catch (Refusal refusal) {
      throw new IllegalArgumentException(refusal.getMessage());
    }
    if (partitions < 1) {
      throw new IllegalArgumentException(
          "Topic \"" + name + "\" needs at least 1 partition, not " + partitions);
    }
    Map<String, String> values = new LinkedHashMap<>();
    for (Map.Entry<String, ?> each : topicConfig.entrySet()) {
      values.put(each.getKey(), ConfigText.of(each.getKey(), each.getValue()));
    }
    if (topics.putIfAbsent(name, new DeclaredTopic(name, partitions, values)) != null) {
      throw new IllegalArgumentException("Topic \"" + name + "\" is declared twice");
    }
    return this;
  }

  @Override
  public BrokerBuilder fixture(String topic, Path file) {
    fixtures.add(Map.entry(TopicText.checkedName(topic), Fixture.read(file)));
    return this;
  }

  @Override
  public BrokerBuilder schemaRegistry() {
    return schemaRegistry(new InetSocketAddress("127.0.0.1", 0));
  }

  @Override
  public BrokerBuilder schemaRegistry(InetSocketAddress address) {
    registry = address;
    return this;
  }

  @Override
  public Additions additions() {
    return new Additions(List.copyOf(fixtures), registry, kafkaDefaults);
  }

  @Override
  public List<Map.Entry<String, Fixture>> takeFixtures() {
    List<Map.Entry<String, Fixture>> taken = List.copyOf(fixtures);
    fixtures.clear();
    return taken;
  }

  @Override
  public BrokerBuilder config(String name, Object value) {
    config.put(Objects.requireNonNull(name, "The name of a config"), ConfigText.of(name, value));
    return this;
  }

  @Override
  public BrokerBuilder configFile(Path file) {
    try {
      fileConfig.putAll(ConfigText.read(file));
      return this;
    } catch (IOException | IllegalArgumentException e) {
      throw new IllegalArgumentException("Cannot read " + file + ": " + Words.cause(e), e);
    }
  }

  @Override
  public BrokerBuilder nodeConfig(int nodeId, String name, Object value) {
    nodeConfig
        .computeIfAbsent(nodeId, id -> new HashMap<>())
        .put(Objects.requireNonNull(name, "The name of a config"), ConfigText.of(name, value));
    return this;
  }

  @Override
  public BrokerBuilder nodeConfig(String... entries) {
    for (String entry : entries) {
      String[] parts = entry.strip().split("\\s*:\\s*", 2);
      if (parts.length < 2 || !parts[0].matches("\\d{1,4}")) {
        throw new IllegalArgumentException(
            "A node's config must be of the form node:name=value, as in 1:broker.rack=b");
      }
      ConfigText.parse(new String[] {parts[1]})
          .forEach((name, value) -> nodeConfig(Integer.parseInt(parts[0]), name, value));
    }
    return this;
  }

  @Override
  public BrokerBuilder nodes(int count) {
    if (count > MOST_NODES) {
      throw new IllegalArgumentException(
          "A broker can have at most " + MOST_NODES + " nodes, not " + count);
    }
    if (count < 1) {
      throw new IllegalArgumentException("A broker needs at least 1 node, not " + count);
    }
    nodes = count;
    return this;
  }

  @Override
  public BrokerBuilder port(int firstPort) {
    if (firstPort < 0 || firstPort > HIGHEST_PORT) {
      throw new IllegalArgumentException(
          "A port is from 0 to " + HIGHEST_PORT + ", not " + firstPort);
    }
    port = firstPort;
    return this;
  }

  @Override
  public List<DeclaredTopic> topics() {
    return List.copyOf(topics.values());
  }

  @Override
  public Map<String, String> config() {
    Map<String, String> all = new HashMap<>(fileConfig);
    all.putAll(config);
    return all;
  }

  @Override
  public int nodes() {
    return nodes;
  }

  @Override
  public Map<String, String> withPresets(Map<String, String> declared) {
    return Presets.applyTo(declared, 1, kafkaDefaults);
  }

  @Override
  public Optional<String> embeddedOnly() {
    if (security != null) {
      return Optional.of("Declared security");
    }
    if (!release.isCurrent()) {
      return Optional.of("kafkaVersion");
    }
    if (!nodeConfig.isEmpty()) {
      return Optional.of("A config for one node");
    }
    return port <= 0 ? Optional.empty() : Optional.of("A fixed port");
  }

  @Override
  public BrokerBuilder timeout(Duration ofWaits) {
    timeout = ofWaits;
    return this;
  }

  @Override
  public BrokerBuilder host(String bound, String advertised) {
    host = bound;
    advertisedHost = advertised;
    return this;
  }

  @Override
  public BrokerBuilder kafkaDefaults() {
    kafkaDefaults = true;
    return this;
  }

  @Override
  public BrokerBuilder kafkaVersion(String version) {
    release = Release.named(version);
    return this;
  }

  @Override
  public BrokerBuilder seed(long value) {
    seed = value;
    return this;
  }

  @Override
  public BrokerBuilder tls() {
    security().tls();
    return this;
  }

  @Override
  public BrokerBuilder mutualTls() {
    security().mutualTls();
    return this;
  }

  @Override
  public BrokerBuilder sasl(SaslMechanism mechanism) {
    security().sasl(mechanism);
    return this;
  }

  @Override
  public BrokerBuilder user(String name, String password) {
    security().user(name, password);
    return this;
  }

  @Override
  public BrokerBuilder superUser(String name) {
    security().superUser(name);
    return this;
  }

  @Override
  public BrokerBuilder enforceAcls() {
    security().enforceAcls();
    return this;
  }

  @Override
  public Broker start() {
    BrokerSpec spec = checked();
    return fixtures.isEmpty() && registry == null
        ? new RunningBroker(spec)
        : RunningBroker.with(spec, additions());
  }

  @Override
  public void check() {
    checked();
  }

  public BrokerSpec checked() {
    Map<String, String> inForce = config();
    // No table of configs is read unless some config is declared, since that would slow the start.
    if (!inForce.isEmpty()) {
      DeclaredConfigs.checkBroker(inForce, nodes, kafkaDefaults);
    }
    Map<Integer, Map<String, String>> ofNodes = new HashMap<>();
    for (Map.Entry<Integer, Map<String, String>> own : nodeConfig.entrySet()) {
      DeclaredConfigs.checkNode(own.getKey(), own.getValue(), nodes);
      ofNodes.put(own.getKey(), Map.copyOf(own.getValue()));
    }
    List<ListenerSpec> listeners =
        new ListenerPlan(inForce, ofNodes, nodes, host, advertisedHost, port).listeners();
    SecuritySpec secured = null;
    if (security != null || (!inForce.isEmpty() && SecuritySpec.isAskedFor(inForce, listeners))) {
      secured =
          new SecuritySpec(
              security != null ? security : new SecurityOptions(), Map.copyOf(inForce), listeners);
      secured.describeIn(inForce);
    }
    BrokerSpec spec =
        new BrokerSpec(
            topics(),
            Map.copyOf(inForce),
            ofNodes,
            nodes,
            listeners,
            kafkaDefaults,
            secured,
            inForce.isEmpty() ? Policies.NONE : Policies.of(inForce),
            timeout != null ? timeout : DefaultTimeout.configured(),
            release,
            seed != null ? seed : ThreadLocalRandom.current().nextLong());
    SpecChecks.check(spec);
    return spec;
  }

  private SecurityOptions security() {
    if (security == null) {
      security = new SecurityOptions();
    }
    return security;
  }
}
