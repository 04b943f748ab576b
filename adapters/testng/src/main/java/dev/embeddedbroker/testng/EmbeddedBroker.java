package dev.embeddedbroker.testng;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.SaslMechanism;
import dev.embeddedbroker.kit.TestBroker;
import dev.embeddedbroker.kit.internal.targets.Declaration;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Gives each test of a TestNG class a fresh Kafka broker, from before its {@code @BeforeMethod}s
 * until after its {@code @AfterMethod}s. Fields of type {@link Broker} and {@link TestBroker} are
 * set.
 *
 * <p>TestNG runs a class's tests on one instance, so classes can run in parallel but methods
 * cannot. The broker is checked before the {@code AfterMethod}s run.
 */
@Documented
@Inherited
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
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
}
