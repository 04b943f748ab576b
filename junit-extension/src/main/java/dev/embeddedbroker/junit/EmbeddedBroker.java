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
 *
 * <h2>In a Spring test</h2>
 *
 * <p>The application context owns the broker, which is a bean and is named in the context's
 * Environment. No system property is set.
 *
 * <ul>
 *   <li>The annotation cannot go on a method, because Spring makes one context for a class. A
 *       nested class with its own annotation gets its own context. The levels of a {@code
 *       ContextHierarchy} share one broker.
 *   <li>{@link #topics()}, {@link #config()}, {@link #users()}, {@link #superUsers()} and a
 *       client's config may have {@code ${...}} placeholders. The annotation's are resolved before
 *       any bean exists, so they cannot come from a {@code PropertySource} annotation.
 *   <li>A client parameter without {@code Autowired} gets a new client, and not a bean.
 *   <li>The context loads after the {@code BeforeAll} methods, unless one of them or a static field
 *       asks for the broker or a client.
 *   <li>Under parallel execution, tests that share a context take turns, or whole classes do under
 *       the scope {@code CLASS}. Spring's own work before a test, such as an {@code Sql} script,
 *       does not wait for a turn. Under the scope {@code TEST}, neither do {@code BeforeAll} and
 *       {@code AfterAll} methods.
 *   <li>On real Kafka, a config that the target cannot give skips the class. If that config has a
 *       placeholder, it fails the context instead.
 * </ul>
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
   *
   * <p>In a Spring test they are loaded once the listeners have their partitions.
   */
  String[] fixtures() default {};

  /** Whether to start a schema registry. It needs the module {@code schema-registry}. */
  boolean schemaRegistry() default false;

  /**
   * The number of partitions of each declared topic that gives none of its own. By default it is
   * {@code num.partitions}, which is 1 unless {@link #config()} sets it.
   *
   * <p>In a Spring test it also applies to topics that are created on first use, except on a
   * cluster of your own.
   */
  int partitions() default Declaration.NUM_PARTITIONS;

  /** Broker configs under Kafka's names, each as {@code name=value}. */
  String[] config() default {};

  /**
   * A {@code server.properties}, on the class path or on disk. {@link #config()} wins over it.
   *
   * <p>The class path is searched first. {@link Broker.Builder#configFile} gives the encodings.
   */
  String configFile() default "";

  /** Configs for one node, each as {@code node:name=value}, such as {@code 1:broker.rack=b}. */
  String[] nodeConfig() default {};

  /**
   * The port of node 0; further nodes take the ports after it. 0 is any free one.
   *
   * <p>A cached Spring context keeps its port, so two contexts cannot have the same fixed one.
   */
  int port() default 0;

  /** The number of nodes. */
  int nodes() default 1;

  /** Whether to switch off the waits that are shorter than Kafka's. */
  boolean kafkaDefaults() default false;

  /**
   * Whether the clock jumps ahead whenever every thread is blocked, so that an hour's back-off
   * takes a moment. The test then runs in a JVM of its own, and is skipped on real Kafka.
   *
   * <p>Time is skipped while the test and its {@code BeforeEach} and {@code AfterEach} methods run,
   * but not while a class is set up or a container starts. {@code Timeout} and Jupiter's default
   * time-outs count real time. They cover the test together with those methods, and do not apply to
   * {@code BeforeAll}. Spring's listeners keep their heartbeat interval.
   *
   * <p>{@link Broker#awaitIdle()} and the assertions that nothing comes then observe the
   * application. They end when the broker knows of no unfinished work, every thread is blocked, no
   * producer holds a record, and each timer has had its turn since the last effect. An effect is a
   * write to Kafka, a commit that moves an offset, a write to a database, or an instance's HTTP
   * call other than a GET or a HEAD. The turns come on top of a wait's time-out:
   *
   * <ul>
   *   <li>A periodic task gets one turn, if it is due within 5 minutes. Outside a search, a test's
   *       first assertion that nothing comes and its check at the end look 2 hours ahead.
   *   <li>So does a wall-clock punctuator of Kafka Streams, but a wait stays for five at most.
   *   <li>A sleep, a timed wait or a task that runs once gets one turn, if its delay is at most 2
   *       hours. If it is set again, it gets five in a row, and more while its delay grows past all
   *       earlier ones.
   *   <li>The upkeep of Kafka's clients, connection pools, HTTP servers and clients, and Micrometer
   *       gets none.
   * </ul>
   *
   * <p>A wait gives timers 6 hours in all. After 500 effects it takes further ones for a heartbeat,
   * such as the renewal of a lease. Later waits in that JVM know a database write or an HTTP call
   * that was a heartbeat, and end when they have twice seen nothing else.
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
    /**
     * The tests of a class and of its nested classes share one broker.
     *
     * <p>It lives from before the {@code BeforeAll} methods until after the {@code AfterAll}
     * methods.
     */
    CLASS
  }
}
