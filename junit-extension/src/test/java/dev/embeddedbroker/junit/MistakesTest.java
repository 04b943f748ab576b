package dev.embeddedbroker.junit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.embeddedbroker.Broker;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.time.Instant;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A mistaken declaration fails, and the message says where it is and what to do. */
@Isolated("Looks at every thread of the JVM")
class MistakesTest {
  @Retention(RetentionPolicy.RUNTIME)
  @interface Says {
    String[] value();
  }

  abstract static class OneTest {
    @Test
    void test() {}
  }

  @Says({"@EmbeddedBroker on MisspeltConfig", "num.partitons", "num.partitions"})
  @EmbeddedBroker(config = "num.partitons=3")
  static class MisspeltConfig extends OneTest {}

  @Says("\"num.partitions\" is not of the form name=value")
  @EmbeddedBroker(config = "num.partitions")
  static class ConfigWithoutValue extends OneTest {}

  @Says("\"num.partitions\" is given twice")
  @EmbeddedBroker(config = {"num.partitions=1", "num.partitions = 2"})
  static class ConfigTwice extends OneTest {}

  @Says("\"orders:many\" is not of the form name or name:partitions")
  @EmbeddedBroker(topics = "orders:many")
  static class BadPartitions extends OneTest {}

  @Says({"@EmbeddedBroker on BadTopic", "a b"})
  @EmbeddedBroker(topics = "a b", scope = EmbeddedBroker.Scope.CLASS)
  static class BadTopic extends OneTest {}

  @Says({"the constructor of InConstructor outlives a test", "scope to CLASS"})
  @EmbeddedBroker
  static class InConstructor extends OneTest {
    InConstructor(Broker broker) {}
  }

  @Says("Field InStaticField.broker outlives a test")
  @EmbeddedBroker
  static class InStaticField extends OneTest {
    static Broker broker;
  }

  @Says(
      "Unknown client config \"auto.ofset.reset\". The nearest valid name is \"auto.offset.reset\"")
  @EmbeddedBroker
  static class MisspeltClientConfig extends OneTest {
    @InjectClient(config = {"schema.registry.url=mock://", "auto.ofset.reset=latest"})
    Consumer<String, String> consumer;
  }

  @Says("ClassScopeOnMethod.test has the scope CLASS")
  static class ClassScopeOnMethod {
    @Test
    @EmbeddedBroker(scope = EmbeddedBroker.Scope.CLASS)
    void test() {}
  }

  @Says({"Parameter 1 of UnknownType.test", "no Deserializer for java.time.Instant", "valueSerde"})
  @EmbeddedBroker
  static class UnknownType {
    @Test
    void test(Consumer<String, Instant> consumer) {}
  }

  @Says("as in Producer<String, String>")
  @EmbeddedBroker
  static class RawType extends OneTest {
    @SuppressWarnings("rawtypes")
    @InjectClient
    Producer producer;
  }

  @Says("StringDeserializer is neither a Serializer nor a Serde")
  @EmbeddedBroker
  static class WrongSerde extends OneTest {
    @InjectClient(keySerde = StringDeserializer.class)
    Producer<String, String> producer;
  }

  @Says({"Field BadClientConfig.producer", "acks"})
  @EmbeddedBroker
  static class BadClientConfig extends OneTest {
    @InjectClient(config = "acks=some")
    Producer<String, String> producer;
  }

  @Says("must be Kafka's Admin, Producer or Consumer, not java.util.function.Consumer")
  @EmbeddedBroker
  static class WrongConsumer extends OneTest {
    @InjectClient java.util.function.Consumer<String> consumer;
  }

  @Says("cannot be final")
  @EmbeddedBroker
  static class FinalField extends OneTest {
    @InjectClient final Admin admin = null;
  }

  @EmbeddedBroker(scope = EmbeddedBroker.Scope.CLASS)
  abstract static class WithStatic extends OneTest {
    static Broker broker;
  }

  @Says("Field WithStatic.broker is static, and holds what another running class was given")
  static class SharedStatic extends WithStatic {
    @Nested
    class Inner extends WithStatic {}
  }

  static Stream<Class<?>> mistakes() {
    return Stream.of(MistakesTest.class.getDeclaredClasses())
        .filter(type -> type.isAnnotationPresent(Says.class));
  }

  @ParameterizedTest
  @MethodSource("mistakes")
  void failsOnceAndLeavesNothingRunning(Class<?> mistake) {
    Throwable failure = Run.of(mistake).failure();

    assertThat(failure)
        .hasMessageContainingAll(mistake.getAnnotation(Says.class).value())
        .hasNoSuppressedExceptions();
    assertThat(Run.threadsNamed("embedded-broker")).isEmpty();
  }
}
