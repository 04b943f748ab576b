package dev.embeddedbroker.junit;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/**
 * Asks for a Kafka client in a field, or adjusts one that a parameter asks for. The type is {@code
 * Admin}, {@code Producer<K, V>} or {@code Consumer<K, V>}. The client is closed when the test
 * ends, or with the class if it is static or a parameter of a constructor or {@code @BeforeAll}.
 *
 * <pre>{@code
 * @Test
 * void reads(
 *     @InjectClient(config = "group.id=billing", valueSerde = OrderDeserializer.class)
 *     Consumer<String, Order> consumer) { ... }
 * }</pre>
 *
 * <p>A client in a field of a {@code PER_CLASS} instance under the scope {@code CLASS} also lives
 * as long as the class. Closing a client waits at most 5 seconds. The types {@code AdminClient},
 * {@code KafkaProducer} and {@code KafkaConsumer} work too.
 *
 * <p>Each client has the broker's connection settings and these:
 *
 * <ul>
 *   <li>A producer has {@code linger.ms=0}, so that a record goes out at once.
 *   <li>A consumer has {@code group.id=test-<random>}, so that two consumers each see every record.
 *   <li>A consumer has {@code auto.offset.reset=earliest}, so that it reads what was sent before it
 *       subscribed.
 *   <li>A consumer has {@code fetch.max.wait.ms=20}, and {@code heartbeat.interval.ms=100} under
 *       the classic protocol, so that a seek, a rebalance and a close end soon.
 * </ul>
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@java.lang.annotation.Target({
  ElementType.FIELD,
  ElementType.PARAMETER,
  ElementType.ANNOTATION_TYPE
})
public @interface InjectClient {
  /**
   * Client configs, each as {@code name=value}. They override every default. A name that is nearly
   * one of Kafka's is refused as misspelt.
   *
   * <p>Nearly means one or two characters away. Other unknown names are passed on, because
   * serializers and interceptors may need them.
   */
  String[] config() default {};

  /** The user to connect as, on a secured broker. By default it is the super user. */
  String user() default "";

  /**
   * The {@code Serializer}, {@code Deserializer} or {@code Serde} for keys. By default it is
   * Kafka's own for the type argument.
   *
   * <p>The class needs a constructor with no parameters, and its {@code configure} method gets the
   * client's config. Without one, the client uses the class that {@link #config()} names, and only
   * then Kafka's own. Kafka has one for {@code String}, {@code byte[]}, {@code ByteBuffer}, {@code
   * Bytes}, {@code Short}, {@code Integer}, {@code Long}, {@code Float}, {@code Double}, {@code
   * UUID} and {@code Void}, and in later releases for {@code Boolean}.
   */
  Class<?> keySerde() default void.class;

  /** As {@link #keySerde()}, for values. */
  Class<?> valueSerde() default void.class;
}
