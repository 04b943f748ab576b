package dev.embeddedbroker.internal.runtime;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.SaslMechanism;
import dev.embeddedbroker.internal.cluster.TopicNames;
import dev.embeddedbroker.internal.config.ConfigText;
import dev.embeddedbroker.internal.protocol.Refusal;
import dev.embeddedbroker.internal.security.SecurityOptions;
import dev.embeddedbroker.internal.security.SecuritySpec;
import dev.embeddedbroker.internal.wait.DefaultTimeout;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Collects and checks a broker's description, on the caller's thread. */
public final class BrokerBuilder implements Broker.Builder {
  private static final int HIGHEST_PORT = 65_535;

  private final Map<String, BrokerSpec.DeclaredTopic> topics = new LinkedHashMap<>();
  private final Map<String, String> config = new LinkedHashMap<>();
  private int nodes = 1;
  private String host = "127.0.0.1";
  private String advertisedHost = host;
  private int port;
  private boolean kafkaDefaults;
  private @Nullable SecurityOptions security;
  private @Nullable Duration timeout;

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
    topicConfig.forEach((key, value) -> values.put(key, ConfigText.of(key, value)));
    if (topics.putIfAbsent(name, new BrokerSpec.DeclaredTopic(name, partitions, values)) != null) {
      throw new IllegalArgumentException("Topic \"" + name + "\" is declared twice");
    }
    return this;
  }

  @Override
  public BrokerBuilder config(String name, Object value) {
    config.put(Objects.requireNonNull(name, "The name of a config"), ConfigText.of(name, value));
    return this;
  }

  @Override
  public BrokerBuilder nodes(int count) {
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

  public List<BrokerSpec.DeclaredTopic> topics() {
    return List.copyOf(topics.values());
  }

  public Map<String, String> config() {
    return Map.copyOf(config);
  }

  public int nodes() {
    return nodes;
  }

  public boolean hasKafkaDefaults() {
    return kafkaDefaults;
  }

  /** Names what only the embedded broker can give, if any of that is declared. */
  public Optional<String> embeddedOnly() {
    if (security != null) {
      return Optional.of("Declared security");
    }
    return port == 0 ? Optional.empty() : Optional.of("A fixed port");
  }

  /** For the test kit, whose frameworks have settings of their own. */
  public BrokerBuilder timeout(Duration ofWaits) {
    timeout = ofWaits;
    return this;
  }

  /** For the stand-alone broker, which may serve other machines. */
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
    return new RunningBroker(checked());
  }

  /** Throws what {@link #start()} would for a mistake, and binds no port. */
  public BrokerSpec checked() {
    if (port > 0 && port + nodes - 1 > HIGHEST_PORT) {
      throw new IllegalArgumentException(nodes + " nodes do not fit in the ports from " + port);
    }
    SecuritySpec secured = null;
    Map<String, String> inForce = new HashMap<>(config);
    if (security != null
        || config.containsKey("authorizer.class.name")
        || config.containsKey("sasl.enabled.mechanisms")) {
      secured = SecuritySpec.of(security(), config, advertisedHost);
      inForce.putAll(secured.asConfig());
    }
    BrokerSpec spec =
        new BrokerSpec(
            List.copyOf(topics.values()),
            Map.copyOf(inForce),
            nodes,
            host,
            advertisedHost,
            port,
            kafkaDefaults,
            secured,
            timeout != null ? timeout : DefaultTimeout.configured());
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
