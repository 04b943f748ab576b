package dev.embeddedbroker.junit.internal.spring;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import dev.embeddedbroker.kit.internal.targets.ClusterTarget;
import dev.embeddedbroker.kit.internal.targets.Declaration;
import dev.embeddedbroker.kit.internal.targets.DeclaredSecurity;
import dev.embeddedbroker.kit.internal.targets.Target;
import dev.embeddedbroker.kit.internal.targets.Tenant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.opentest4j.TestAbortedException;
import org.springframework.core.annotation.AnnotationUtils;

/** A Spring test class while JUnit runs it, and the target on which its context gets a broker. */
public final class ClassRun implements AutoCloseable {
  /**
   * JUnit knows the target, Spring loads the context, and neither passes anything on to the other
   * but the test class. An entry lives only as long as its class runs.
   */
  private static final List<ClassRun> RUNNING = new CopyOnWriteArrayList<>();

  private final Class<?> testClass;
  private final Target target;
  private final String targetName;
  private final Tenant tenant;
  private final List<Broker> realBrokers = new CopyOnWriteArrayList<>();

  private ClassRun(Class<?> testClass, Target target, String targetName, Tenant tenant) {
    this.testClass = testClass;
    this.target = target;
    this.targetName = targetName;
    this.tenant = tenant;
  }

  public static ClassRun begin(
      Class<?> testClass, Target target, String targetName, Tenant tenant) {
    ClassRun run = new ClassRun(testClass, target, targetName, tenant);
    RUNNING.add(run);
    return run;
  }

  public static boolean isReal(String targetName) {
    return !targetName.equalsIgnoreCase("embedded");
  }

  static ContextBroker open(Class<?> testClass, EmbeddedBroker annotation) {
    return RUNNING.stream()
        .filter(run -> run.testClass == testClass)
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "It needs JUnit Jupiter, and Spring's extension registered on the class,"
                        + " as @SpringBootTest and @SpringJUnitConfig do"))
        .open(annotation);
  }

  /**
   * Asks a real target before Spring does, which would turn a skip into a context that failed.
   *
   * @throws TestAbortedException if the target cannot give what the class declares
   */
  public void requireSupport() {
    if (!isReal(targetName)) {
      return;
    }
    Map<String, Object> attributes =
        new HashMap<>(
            AnnotationUtils.getAnnotationAttributes(
                SpringContexts.annotationOf(testClass).orElseThrow()));
    attributes.put("topics", new String[0]);
    attributes.replaceAll(
        (name, value) ->
            value instanceof String[] texts
                ? Stream.of(texts).filter(text -> !text.contains("${")).toArray(String[]::new)
                : value);
    Declaration needs =
        declarationOf(AnnotationUtils.synthesizeAnnotation(attributes, EmbeddedBroker.class, null));
    if (needs.nodes() > 1
        || !needs.config().isEmpty()
        || !needs.security().equals(DeclaredSecurity.NONE)) {
      target.open(needs, tenant).close();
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

  private ContextBroker open(EmbeddedBroker annotation) {
    Broker broker = target.open(declarationOf(annotation), tenant);
    if (isReal(targetName)) {
      realBrokers.add(broker);
    }
    return new ContextBroker(broker, annotation.scope(), !isUsersCluster());
  }

  /**
   * As under {@code @EmbeddedKafka}, a topic that a listener creates gets {@code partitions} too.
   */
  private Declaration declarationOf(EmbeddedBroker annotation) {
    Declaration declared = Declarations.of(annotation);
    if (annotation.partitions() == 1 || isUsersCluster()) {
      return declared;
    }
    Map<String, String> config = new HashMap<>(declared.config());
    config.putIfAbsent("num.partitions", Integer.toString(annotation.partitions()));
    return new Declaration(
        declared.topics(),
        config,
        declared.nodes(),
        declared.port(),
        declared.kafkaDefaults(),
        declared.security());
  }

  private boolean isUsersCluster() {
    return target instanceof ClusterTarget;
  }
}
