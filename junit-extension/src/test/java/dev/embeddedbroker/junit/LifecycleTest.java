package dev.embeddedbroker.junit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker.Scope;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Which tests share a broker, and that every broker ends. */
@Isolated("Looks at every thread of the JVM")
class LifecycleTest {
  @EmbeddedBroker(
      topics = {"orders", "audit:5"},
      partitions = 2,
      nodes = 2)
  static class FreshEach {
    private Broker field;
    private Broker before;

    @BeforeEach
    void before(Broker broker) {
      before = broker;
    }

    @ParameterizedTest
    @ValueSource(strings = {"orders", "audit"})
    void each(String topic, Broker broker) {
      assertThat(broker).isSameAs(field).isSameAs(before);
      assertThat(broker.topic(topic).partitionCount()).isEqualTo(topic.equals("orders") ? 2 : 5);
      assertThat(broker.bootstrapServers().split(",")).hasSize(2);
      assertThat(Run.threadsNamed("embedded-broker")).hasSize(1);
    }

    @AfterEach
    void stillOpen(Broker broker) {
      assertThat(broker.topic("orders").exists()).isTrue();
      Run.note(broker);
    }
  }

  @Test
  void eachInvocationHasOneBrokerFromBeforeEachToAfterEach() {
    Run.of(FreshEach.class).passed(2).usedBrokers(2);
  }

  @EmbeddedBroker(scope = Scope.CLASS)
  static class PerClass {
    static Broker shared;
    Broker outer;

    PerClass(Broker broker) {
      Run.note(broker);
    }

    @BeforeAll
    static void before(Broker broker) {
      assertThat(broker).isSameAs(shared);
    }

    @Test
    void first(Broker broker) {
      Run.note(broker);
    }

    @Nested
    class Inner {
      @Test
      void second(Broker broker) {
        assertThat(broker).isSameAs(outer);
        Run.note(broker);
      }
    }

    @AfterAll
    static void outlivesTheNestedClass() {
      assertThat(shared.topic("none").exists()).isFalse();
    }
  }

  @Test
  void classSharesOneBrokerWithItsNestedClasses() {
    Run.of(PerClass.class).passed(2).usedBrokers(1);
    assertThat(PerClass.shared).isNull();
  }

  @EmbeddedBroker(topics = "outer", scope = Scope.CLASS)
  static class Overrides {
    Broker field;

    @Test
    @EmbeddedBroker(topics = "method")
    void method() {
      assertOnly("method");
    }

    @Test
    void plain() {
      assertOnly("outer");
    }

    @Nested
    @EmbeddedBroker(topics = "inner", scope = Scope.CLASS)
    class Inner {
      @RepeatedTest(2)
      void nested() {
        assertOnly("inner");
      }
    }

    void assertOnly(String topic) {
      assertThat(Stream.of("outer", "method", "inner").filter(name -> field.topic(name).exists()))
          .containsExactly(topic);
      Run.note(field);
    }
  }

  @Test
  void nearestAnnotationWins() {
    Run.of(Overrides.class).passed(4).usedBrokers(3);
  }

  @Retention(RetentionPolicy.RUNTIME)
  @EmbeddedBroker(topics = "orders")
  @interface WithOrders {}

  @EmbeddedBroker(topics = "orders")
  abstract static class Base {
    private Broker inherited;

    @Test
    void hasOrders() {
      assertThat(inherited.topic("orders").exists()).isTrue();
      Run.note(inherited);
    }
  }

  static class Derived extends Base {}

  static class Composed {
    @Test
    @WithOrders
    void hasOrders(Broker broker) {
      assertThat(broker.topic("orders").exists()).isTrue();
      Run.note(broker);
    }
  }

  @Test
  void annotationMayBeInheritedOrComposed() {
    Run.of(Derived.class, Composed.class).passed(2).usedBrokers(2);
  }

  @EmbeddedBroker
  @TestInstance(TestInstance.Lifecycle.PER_CLASS)
  static class OneInstance {
    Broker field;

    @RepeatedTest(2)
    void current(Broker broker) {
      assertThat(field).isSameAs(broker);
      Run.note(broker);
    }
  }

  @Test
  void instanceThatOutlivesItsBrokerIsFilledAgain() {
    Run.of(OneInstance.class).passed(2).usedBrokers(2);
  }

  @EmbeddedBroker(scope = Scope.CLASS)
  @TestInstance(TestInstance.Lifecycle.PER_CLASS)
  static class BuiltEarly {
    Broker field;

    BuiltEarly(Broker broker) {
      Run.note(broker);
    }

    @BeforeAll
    void before() {
      Run.note(field);
    }

    @RepeatedTest(2)
    void same() {
      Run.note(field);
    }
  }

  @Test
  void instanceThatIsBuiltBeforeBeforeAllGetsTheBrokerOfItsClass() {
    Run.of(BuiltEarly.class).passed(2).usedBrokers(1);
  }

  @ParameterizedClass
  @ValueSource(ints = {1, 2})
  @EmbeddedBroker(scope = Scope.CLASS)
  static class Template {
    @org.junit.jupiter.params.Parameter int number;

    @Test
    void same(Broker broker) {
      Run.note(broker);
    }
  }

  @Test
  void invocationsOfParameterizedClassShareItsBroker() {
    Run.of(Template.class).passed(2).usedBrokers(1);
  }

  @EmbeddedBroker(topics = "orders")
  static class Parallel {
    static final Meeting ALL_RUNNING = new Meeting(3);

    @RepeatedTest(3)
    void alone(Broker broker, Producer<String, String> producer) throws Exception {
      producer.send(new ProducerRecord<>("orders", "tea")).get();
      ALL_RUNNING.await();
      assertThat(broker.topic("orders").records()).hasSize(1);
      Run.note(broker);
    }
  }

  @Test
  void parallelTestsDoNotSeeEachOther() {
    Run.of(Run.PARALLEL, Parallel.class).passed(3).usedBrokers(3);
  }

  @EmbeddedBroker
  static class Failing {
    @Test
    void fails(Broker broker) {
      Run.note(broker);
      throw new AssertionError("as planned");
    }
  }

  @Test
  void brokerOfFailedTestEnds() {
    Run run = Run.of(Failing.class);
    assertThat(run.failure()).hasMessageContaining("as planned");
    run.usedBrokers(1);
  }
}
