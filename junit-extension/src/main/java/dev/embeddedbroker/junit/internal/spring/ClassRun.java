package dev.embeddedbroker.junit.internal.spring;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.internal.hooks.BuilderHooks;
import dev.embeddedbroker.internal.shared.fixture.Fixture;
import dev.embeddedbroker.kit.internal.shared.SharedBroker;
import dev.embeddedbroker.kit.internal.targets.ClusterTarget;
import dev.embeddedbroker.kit.internal.targets.Declaration;
import dev.embeddedbroker.kit.internal.targets.Target;
import dev.embeddedbroker.kit.internal.targets.TargetSettings;
import dev.embeddedbroker.kit.internal.targets.Tenant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;

/** A Spring test class while it runs, and the target on which its context gets a broker. */
public final class ClassRun implements AutoCloseable {
  /**
   * The test framework knows the target, Spring loads the context, and neither passes anything on
   * to the other but the test class. An entry lives only as long as its class runs.
   */
  private static final List<ClassRun> RUNNING = new CopyOnWriteArrayList<>();

  private final Class<?> testClass;
  private final Target target;
  private final boolean real;
  private final Tenant tenant;
  private final List<Broker> realBrokers = new CopyOnWriteArrayList<>();

  private ClassRun(Class<?> testClass, Target target, TargetSettings settings, Tenant tenant) {
    this.testClass = testClass;
    this.target = target;
    this.real = !settings.isEmbedded();
    this.tenant = tenant;
  }

  public static ClassRun begin(
      Class<?> testClass, Target target, TargetSettings settings, Tenant tenant) {
    ClassRun run = new ClassRun(testClass, target, settings, tenant);
    RUNNING.add(run);
    return run;
  }

  public static boolean isRunning(Class<?> testClass) {
    return RUNNING.stream().anyMatch(run -> run.testClass == testClass);
  }

  static boolean isAnyRunning() {
    return !RUNNING.isEmpty();
  }

  static SharedBroker open(Class<?> testClass, Declaration annotation) {
    return RUNNING.stream()
        .filter(run -> run.testClass == testClass)
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "It needs Spring's test support on the class: @SpringBootTest or @SpringJUnitConfig under Jupiter,"
                        + " and elsewhere Spring's default TestExecutionListeners"))
        .open(annotation);
  }

  /**
   * Asks a real target before Spring does, which would turn a skip into a context that failed.
   *
   * @throws RuntimeException the framework's skip, if the target cannot give what the class
   *     declares
   */
  public void requireSupport(Declaration declaration) {
    if (real) {
      BuilderHooks needs = builderOf(declaration.needs());
      if (needs.nodes() > 1 || !needs.config().isEmpty() || needs.embeddedOnly().isPresent()) {
        target.open(needs, tenant).close();
      }
    }
  }

  /**
   * On real Kafka a context cannot stay cached: it would keep its topics' names, its listeners'
   * partitions and perhaps the only container from the next context.
   */
  @Override
  public void close() {
    try {
      if (!realBrokers.isEmpty()) {
        SpringContexts.evict(testClass);
      }
    } finally {
      RUNNING.remove(this);
      // A context that failed early has not closed its broker.
      realBrokers.forEach(Broker::close);
    }
  }

  private SharedBroker open(Declaration declaration) {
    BuilderHooks builder = builderOf(declaration);
    List<Map.Entry<String, Fixture>> fixtures = builder.takeFixtures();
    Broker broker = target.open(builder, tenant);
    if (real) {
      realBrokers.add(broker);
    }
    return new SharedBroker(broker, target, fixtures);
  }

  /**
   * As under {@code @EmbeddedKafka}, a topic that a listener creates gets {@code partitions} too.
   */
  private BuilderHooks builderOf(Declaration declaration) {
    BuilderHooks builder = declaration.toBuilder();
    int partitions = declaration.partitions().orElse(1);
    return partitions == 1
            || target instanceof ClusterTarget
            || builder.config().containsKey("num.partitions")
        ? builder
        : builder.config("num.partitions", partitions);
  }
}
