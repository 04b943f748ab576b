package dev.embeddedbroker.spock;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.kit.TestBroker;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.spockframework.runtime.extension.ExtensionAnnotation;

/**
 * Gives each iteration of a Spock specification a fresh Kafka broker, from before {@code setup}
 * until after {@code cleanup}. Fields of type {@link Broker} and {@link TestBroker} are set.
 */
@Documented
@Inherited
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
@ExtensionAnnotation(BrokerExtension.class)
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
