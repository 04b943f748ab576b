package dev.embeddedbroker.junit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.awaitility.Awaitility.await;

import dev.embeddedbroker.Broker;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.time.Duration;
import java.util.List;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.MockProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.Deserializer;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.jupiter.api.parallel.Isolated;

@Isolated("Looks at every thread of the JVM")
class ClientInjectionTest {
  static <K, V> ConsumerRecord<K, V> first(Consumer<K, V> consumer, String topic) {
    consumer.subscribe(List.of(topic));
    return await()
        .pollInSameThread()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(1))
        .atMost(Run.PATIENCE)
        .until(() -> consumer.poll(Duration.ofMillis(50)), records -> !records.isEmpty())
        .iterator()
        .next();
  }

  record Order(String item) {}

  static class OrderSerde implements Serde<Order> {
    @Override
    public Serializer<Order> serializer() {
      return (topic, order) -> order.item().getBytes(UTF_8);
    }

    @Override
    public Deserializer<Order> deserializer() {
      return (topic, bytes) -> new Order(new String(bytes, UTF_8));
    }
  }

  @Retention(RetentionPolicy.RUNTIME)
  @InjectClient(valueSerde = OrderSerde.class)
  @interface Orders {}

  @EmbeddedBroker(topics = "orders")
  static class Clients {
    @Orders Producer<Void, Order> orders;
    Producer<String, String> notAskedFor;

    @Test
    void typeArguments(Producer<Long, byte[]> producer, KafkaConsumer<Long, byte[]> consumer)
        throws Exception {
      producer.send(new ProducerRecord<>("orders", 42L, new byte[] {7})).get();
      ConsumerRecord<Long, byte[]> record = first(consumer, "orders");
      assertThat(record.key()).isEqualTo(42L);
      assertThat(record.value()).containsExactly(7);
      assertThat(notAskedFor).isNull();
    }

    @Test
    void named(@Orders Consumer<Void, Order> consumer) {
      orders.send(new ProducerRecord<>("orders", new Order("tea")));
      assertThat(first(consumer, "orders").value()).isEqualTo(new Order("tea"));
    }

    @Test
    void overridden(
        Broker broker,
        @InjectClient(
                valueSerde = StringSerializer.class,
                config = "value.serializer.encoding=UTF-16BE")
            Producer<Void, CharSequence> producer,
        @InjectClient(
                config = {
                  "group.id=billing",
                  "group.protocol=consumer",
                  "value.deserializer=org.apache.kafka.common.serialization.ShortDeserializer"
                })
            Consumer<Void, Number> consumer) {
      producer.send(new ProducerRecord<>("orders", "A"));
      assertThat(first(consumer, "orders").value()).isEqualTo((short) 'A');
      assertThat(broker.group("billing").members()).hasSize(1);
    }

    @Test
    void ownGroups(Consumer<String, String> one, Consumer<String, String> other) {
      orders.send(new ProducerRecord<>("orders", new Order("tea")));
      assertThat(first(one, "orders").value()).isEqualTo(first(other, "orders").value());
      assertThat(one.groupMetadata().groupId()).isNotEqualTo(other.groupMetadata().groupId());
    }

    @Test
    void closedByTheTest(
        Admin admin, Producer<String, String> producer, Consumer<String, String> consumer)
        throws Exception {
      try (admin;
          producer;
          consumer) {
        assertThat(admin.listTopics().names().get()).containsExactly("orders");
      }
    }
  }

  @Test
  void clientsFitTheirDeclarations() {
    Run.of(Clients.class).passed(5);
    await()
        .atMost(Run.PATIENCE)
        .untilAsserted(() -> assertThat(Run.threadsNamed("kafka-")).isEmpty());
  }

  @EmbeddedBroker(topics = "orders", scope = EmbeddedBroker.Scope.CLASS)
  static class Closing {
    @InjectClient static Admin admin;
    static Producer<String, String> ofTest;

    @Test
    void leavesRecordUnsent(
        @InjectClient(config = "linger.ms=60000") Producer<String, String> producer) {
      producer.send(new ProducerRecord<>("orders", "tea"));
      ofTest = producer;
    }

    @AfterAll
    static void after(Broker broker) throws Exception {
      assertThat(broker.topic("orders").records()).hasSize(1);
      assertThatIllegalStateException()
          .isThrownBy(() -> ofTest.send(new ProducerRecord<>("orders", "late")));
      assertThat(admin.listTopics().names().get()).containsExactly("orders");
    }
  }

  @Test
  void clientEndsWithWhatAskedForIt() {
    Run.of(Closing.class).passed(1);
  }

  @Retention(RetentionPolicy.RUNTIME)
  @interface Mock {}

  static class Mocks implements ParameterResolver {
    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
      return parameter.isAnnotated(Mock.class);
    }

    @Override
    public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
      return new MockProducer<>();
    }
  }

  @EmbeddedBroker
  @ExtendWith(Mocks.class)
  static class WithOtherResolvers {
    @Mock Broker mocked;

    @Test
    void each(@Mock Producer<String, String> mock, Producer<String, String> real, TestInfo info) {
      assertThat(mock).isInstanceOf(MockProducer.class);
      assertThat(real).isInstanceOf(KafkaProducer.class);
      assertThat(mocked).isNull();
    }
  }

  @Test
  void whatAnotherExtensionMarksIsLeftToIt() {
    Run.of(WithOtherResolvers.class).passed(1);
  }
}
