package dev.embeddedbroker.junit;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.SaslMechanism;
import dev.embeddedbroker.junit.internal.spring.BrokerProperties;
import dev.embeddedbroker.kit.internal.targets.Declaration;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Gives tests a Kafka broker. It goes on a test class, a base class, a test method or another
 * annotation; the one nearest to a test applies, whole.
 *
 * <pre>{@code
 * @EmbeddedBroker(topics = "orders", partitions = 3)
 * class BillingTest {
 *   @Test
 *   void billsEachOrder(Broker broker, Producer<String, String> producer) { ... }
 * }
 * }</pre>
 *
 * <p>Parameters and unset fields of type {@link Broker} are injected. So are parameters of type
 * {@code Admin}, {@code Producer<K, V>} and {@code Consumer<K, V>}; see {@link InjectClient}.
 *
 * <p>In a Spring test the application context owns the broker, which is a bean and is named in the
 * context's Environment. There the annotation goes on the class, and {@code ${...}} placeholders in
 * its arrays of strings are resolved.
 *
 * <p>The configuration parameter {@code embeddedbroker.target} runs the same tests on real Kafka:
 * its value is {@code embedded}, {@code testcontainers} or {@code host:port}.
 *
 * <p>Injection has these further rules:
 *
 * <ul>
 *   <li>A field may be private, inherited, or in an enclosing instance, but not final. It is set
 *       back to null afterwards.
 *   <li>A parameter or field with another annotation, such as {@code Mock} or {@code Autowired}, is
 *       left alone. Nullness annotations do not count, and {@link InjectClient} overrides this.
 *   <li>A client that is one of a parameterized test's own arguments is left alone. Before JUnit
 *       5.13, it must be the first.
 *   <li>A static field of a base class serves one running class at a time, and a second class
 *       fails.
 * </ul>
 *
 * <p>A test that fails gets the broker's report, as it was before the {@code AfterEach} methods
 * ran. If a set-up or clean-up method fails, or a check at the test's end, the report is taken
 * after them. A failing {@code BeforeAll} or {@code AfterAll} method gets one only under the scope
 * {@code CLASS} and outside Spring.
 */
@Documented
@Inherited
@Retention(RetentionPolicy.RUNTIME)
@java.lang.annotation.Target({ElementType.TYPE, ElementType.METHOD})
@ExtendWith({AnnotationExtension.class, SpringTestExtension.class})
public @interface EmbeddedBroker {
  /** The topics that exist from the start, each as {@code name} or {@code name:partitions}. */
  String[] topics() default {};

  /**
   * JSON Lines files, on the class path or on disk, each as {@code topic=file}. Every test starts
   * with their records.
   */
  String[] fixtures() default {};

  /** Whether to start a schema registry. It needs the module {@code schema-registry}. */
  boolean schemaRegistry() default false;

  /**
   * The number of partitions of each declared topic that gives none of its own. By default it is
   * {@code num.partitions}, which is 1 unless {@link #config()} sets it.
   */
  int partitions() default Declaration.NUM_PARTITIONS;

  /** Broker configs under Kafka's names, each as {@code name=value}. */
  String[] config() default {};

  /** A {@code server.properties}, on the class path or on disk. {@link #config()} wins over it. */
  String configFile() default "";

  /** Configs for one node, each as {@code node:name=value}, such as {@code 1:broker.rack=b}. */
  String[] nodeConfig() default {};

  /** The port of node 0; further nodes take the ports after it. 0 is any free one. */
  int port() default 0;

  /** The number of nodes. */
  int nodes() default 1;

  /** Whether to switch off the waits that are shorter than Kafka's. */
  boolean kafkaDefaults() default false;

  /**
   * Whether the clock jumps ahead whenever every thread is blocked, so that an hour's back-off
   * takes a moment. The test then runs in a JVM of its own, and is skipped on real Kafka.
   */
  boolean skipIdleTime() default false;

  /** An earlier Kafka whose APIs and features the broker advertises, such as {@code "3.6"}. */
  String kafkaVersion() default "";

  /**
   * Fixes the broker's own ids, and what a rule with a probability hits. 0 is a new one each time.
   */
  long seed() default 0;

  /** Whether to serve TLS only. This and the other security attributes need the embedded target. */
  boolean tls() default false;

  /** Whether to serve TLS only, and require a certificate of each client. */
  boolean mutualTls() default false;

  /** The mechanisms with one of which clients must log in. Client configs use the first. */
  SaslMechanism[] sasl() default {};

  /**
   * The users for PLAIN and SCRAM, each as {@code name=password}. With neither SASL nor mutual TLS,
   * they switch on PLAIN.
   */
  String[] users() default {};

  /**
   * Whether to deny what no ACL allows, except to super users. With neither SASL nor mutual TLS, it
   * switches on PLAIN.
   */
  boolean enforceAcls() default false;

  /** The users that are exempt from ACLs, as {@code admin} always is. Naming one enforces ACLs. */
  String[] superUsers() default {};

  /** In a Spring test, the property of the Environment that gets the broker's address. */
  String bootstrapServersProperty() default BrokerProperties.BOOTSTRAP_SERVERS;

  /** How long a broker lives or, in a Spring test, how long it keeps its records. */
  Scope scope() default Scope.TEST;

  /** How long a broker lives. */
  enum Scope {
    /**
     * Each test, and each invocation of a parameterized one, has a fresh broker.
     *
     * <p>It lives from before the {@code BeforeEach} methods until after the {@code AfterEach}
     * methods. The dynamic tests of one factory share it.
     */
    TEST,
    /** The tests of a class and of its nested classes share one broker. */
    CLASS
  }
}
