package dev.embeddedbroker.junit;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.SaslMechanism;
import dev.embeddedbroker.internal.hooks.BuilderHooks;
import dev.embeddedbroker.internal.shared.text.ConfigText;
import dev.embeddedbroker.junit.EmbeddedBroker.Scope;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * The {@code @RegisterExtension} form of {@link EmbeddedBroker}, for what an annotation cannot say:
 * computed values, topic configs, or two brokers in one test.
 *
 * <pre>{@code
 * @RegisterExtension
 * static final EmbeddedBrokerExtension kafka =
 *     EmbeddedBrokerExtension.builder()
 *         .topic("prices", 3, Map.of("cleanup.policy", "compact"))
 *         .build();
 * }</pre>
 *
 * <p>It injects fields and parameters as the annotation does, unless an annotation or another
 * registered extension applies to the test too. Then {@link #broker()} says which is meant.
 *
 * <p>With several brokers, the annotation's is injected, or else that of the first extension in
 * JUnit's order. The default scope is {@code TEST}, even in a static field, and the scope {@code
 * CLASS} needs a static field.
 */
public final class EmbeddedBrokerExtension extends BrokerCallbacks {
  private final Supplier<BuilderHooks> declaration;
  private final Scope scope;
  private final List<Running> running = new CopyOnWriteArrayList<>();

  private EmbeddedBrokerExtension(Supplier<BuilderHooks> declaration, Scope scope) {
    this.declaration = declaration;
    this.scope = scope;
  }

  /** Returns a builder for one node with no topics, fresh for each test. */
  public static Builder builder() {
    return new Builder();
  }

  /**
   * Returns the broker of the running test or class.
   *
   * @throws IllegalStateException if there is none, or if tests run in parallel with a broker each
   *     and this thread runs none of them
   */
  public Broker broker() {
    List<Running> now = List.copyOf(running);
    if (now.isEmpty()) {
      throw new IllegalStateException(
          "No broker is running. The extension must be in a @RegisterExtension field, and its broker lives "
              + (scope == Scope.TEST
                  ? "from @BeforeEach to @AfterEach."
                  : "from @BeforeAll to @AfterAll."));
    }
    return now.stream()
        .filter(each -> now.size() == 1 || each.thread() == Thread.currentThread())
        .reduce((first, last) -> last)
        .orElseThrow(
            () ->
                new IllegalStateException(
                    "Several tests are running with a broker each, and this thread runs none of them."
                        + " Call broker() on the test's own thread, or take a Broker parameter."))
        .broker();
  }

  @Override
  Optional<Site> site(ExtensionContext context) {
    Optional<ExtensionContext> home = Stores.register(context, this);
    if (scope == Scope.CLASS && home.isEmpty()) {
      throw new ExtensionConfigurationException(
          "An EmbeddedBrokerExtension with the scope CLASS must be in a static field");
    }
    return Optional.of(
        new Site(
            "EmbeddedBrokerExtension in " + context.getRequiredTestClass().getSimpleName(),
            declaration,
            scope,
            home.orElse(context)));
  }

  @Override
  boolean injects(ExtensionContext context) {
    Stores.register(context, this);
    return AnnotationExtension.nearest(context).isEmpty()
        && Stores.firstRegistered(context) == this;
  }

  @Override
  Broker open(BuilderHooks declared, ExtensionContext owner) {
    Running opened = new Running(super.open(declared, owner), Thread.currentThread());
    running.add(opened);
    Stores.endWith(owner, () -> running.remove(opened));
    return opened.broker();
  }

  private record Running(Broker broker, Thread thread) {}

  /** Describes the broker. Its methods mean what those of {@link Broker.Builder} do. */
  public static final class Builder {
    private final List<Consumer<Broker.Builder>> steps = new ArrayList<>();
    private Scope scope = Scope.TEST;

    private Builder() {}

    /** Declares a topic. */
    public Builder topic(String name, int partitions) {
      return topic(name, partitions, Map.of());
    }

    /** Declares a topic with topic configs of its own. */
    public Builder topic(String name, int partitions, Map<String, ?> topicConfig) {
      Map<String, String> values = new LinkedHashMap<>();
      topicConfig.forEach((key, value) -> values.put(key, ConfigText.of(key, value)));
      return with(broker -> broker.topic(name, partitions, values));
    }

    /** Gives the topic the records of a fixture file at the broker's start. */
    public Builder fixture(String topic, Path file) {
      return with(broker -> broker.fixture(topic, file));
    }

    /** Starts a schema registry with the broker. It needs the module {@code schema-registry}. */
    public Builder schemaRegistry() {
      return with(Broker.Builder::schemaRegistry);
    }

    /** Sets a broker config under Kafka's name. */
    public Builder config(String name, Object value) {
      String text = ConfigText.of(name, value);
      return with(broker -> broker.config(name, text));
    }

    /** Reads broker configs from a {@code server.properties}. */
    public Builder configFile(Path file) {
      return with(broker -> broker.configFile(file));
    }

    /** Sets a config for one node. On a real target the tests are then skipped. */
    public Builder nodeConfig(int nodeId, String name, Object value) {
      return with(broker -> broker.nodeConfig(nodeId, name, value));
    }

    /** Sets the number of nodes. */
    public Builder nodes(int count) {
      return with(broker -> broker.nodes(count));
    }

    /** Sets the port of node 0. On a real target the tests are then skipped. */
    public Builder port(int firstPort) {
      return with(broker -> broker.port(firstPort));
    }

    /** Switches off the waits that are shorter than Kafka's. */
    public Builder kafkaDefaults() {
      return with(Broker.Builder::kafkaDefaults);
    }

    /** Advertises the APIs of an earlier Kafka. On a real target the tests are then skipped. */
    public Builder kafkaVersion(String version) {
      return with(broker -> broker.kafkaVersion(version));
    }

    /** Fixes the broker's own ids, and what a rule with a probability hits. */
    public Builder seed(long seed) {
      return with(broker -> broker.seed(seed));
    }

    /** Serves TLS only. On a real target the tests are then skipped. */
    public Builder tls() {
      return with(Broker.Builder::tls);
    }

    /**
     * Serves TLS only, and requires client certificates. On a real target the tests are then
     * skipped.
     */
    public Builder mutualTls() {
      return with(Broker.Builder::mutualTls);
    }

    /** Requires a login, and allows this mechanism. On a real target the tests are then skipped. */
    public Builder sasl(SaslMechanism mechanism) {
      return with(broker -> broker.sasl(mechanism));
    }

    /** Declares a user. On a real target the tests are then skipped. */
    public Builder user(String name, String password) {
      return with(broker -> broker.user(name, password));
    }

    /** Denies what no ACL allows. On a real target the tests are then skipped. */
    public Builder enforceAcls() {
      return with(Broker.Builder::enforceAcls);
    }

    /** Enforces ACLs, and exempts this user. On a real target the tests are then skipped. */
    public Builder superUser(String name) {
      return with(broker -> broker.superUser(name));
    }

    /** Sets how long a broker lives. The default is {@link Scope#TEST}. */
    public Builder scope(Scope lifetime) {
      scope = Objects.requireNonNull(lifetime, "The scope");
      return this;
    }

    /**
     * Returns the extension. It starts nothing until JUnit calls it.
     *
     * @throws IllegalArgumentException if a topic, a fixture, the node count or the port is not
     *     valid
     */
    public EmbeddedBrokerExtension build() {
      List<Consumer<Broker.Builder>> fixed = List.copyOf(steps);
      Supplier<BuilderHooks> declaration =
          () -> {
            BuilderHooks broker = BuilderHooks.create();
            fixed.forEach(step -> step.accept(broker));
            return broker;
          };
      BuilderHooks trial = BuilderHooks.create();
      // A builder refuses a mistake as it takes it.
      fixed.forEach(step -> step.accept(trial));
      return new EmbeddedBrokerExtension(declaration, scope);
    }

    private Builder with(Consumer<Broker.Builder> step) {
      steps.add(step);
      return this;
    }
  }
}
