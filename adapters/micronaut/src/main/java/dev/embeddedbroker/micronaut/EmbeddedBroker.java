package dev.embeddedbroker.micronaut;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.kit.TestBroker;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Connects the application of a {@code @MicronautTest} to a Kafka broker, which is checked and
 * emptied after each test. Fields of type {@link Broker} and {@link TestBroker} are set.
 */
@Documented
@Inherited
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
@ExtendWith(BrokerExtension.class)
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

  /** Broker configs under Kafka's names, each as {@code name=value}. */
  String[] config() default {};

  /** The number of nodes. */
  int nodes() default 1;

  /** Whether to switch off the waits that are shorter than Kafka's. */
  boolean kafkaDefaults() default false;
}
