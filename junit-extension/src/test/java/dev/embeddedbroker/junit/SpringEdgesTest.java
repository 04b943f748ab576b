package dev.embeddedbroker.junit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.embeddedbroker.Broker;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.MockProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.context.annotation.PropertySource;
import org.springframework.core.env.Environment;
import org.springframework.test.annotation.DirtiesContext;
import org.springframework.test.context.DynamicPropertyRegistry;
import org.springframework.test.context.DynamicPropertySource;
import org.springframework.test.context.TestPropertySource;
import org.springframework.test.context.junit.jupiter.SpringJUnitConfig;

/** Where Spring's ways and JUnit's meet. */
@Isolated("Looks at every thread of the JVM")
class SpringEdgesTest {
  @PropertySource("classpath:production.properties")
  static class Production {}

  @SpringJUnitConfig(Production.class)
  @TestPropertySource(properties = {"audit.bootstrap-servers=own:1", "second.cluster=own:2"})
  @EmbeddedBroker
  static class Addresses {
    @Test
    void test(Broker broker, @Autowired Environment environment) {
      for (String name :
          List.of(
              "spring.kafka.bootstrap-servers",
              "spring.kafka.consumer.bootstrap-servers",
              "spring.kafka.producer.bootstrapServers",
              "spring.kafka.admin.properties[bootstrap.servers]",
              "spring.cloud.stream.kafka.binder.brokers",
              "spring.cloud.stream.kafka.streams.binder.brokers",
              "spring.cloud.stream.binders.eu.environment.spring.cloud.stream.kafka.binder.brokers",
              "billing.kafka.bootstrap-servers")) {
        assertThat(environment.getProperty(name)).as(name).isEqualTo(broker.bootstrapServers());
      }
      assertThat(environment.getProperty("audit.bootstrap-servers")).isEqualTo("own:1");
      assertThat(environment.getProperty("mirror.bootstrap-servers")).isEqualTo("own:2");
    }
  }

  @EmbeddedBroker(bootstrapServersProperty = "other.address")
  static class AddressesUnderAnotherName extends Addresses {}

  @ParameterizedTest
  @ValueSource(classes = {Addresses.class, AddressesUnderAnotherName.class})
  void onlyWhatTheTestSetsPointsElsewhere(Class<?> tests) {
    SpringRuns.of(tests).passed(1);
  }

  static class NeedsAStub {
    NeedsAStub() {
      assertThat(StartsAStub.started).isTrue();
    }
  }

  @SpringJUnitConfig(NeedsAStub.class)
  @EmbeddedBroker(scope = EmbeddedBroker.Scope.CLASS)
  static class StartsAStub {
    static boolean started;

    @BeforeAll
    static void startStub() {
      started = true;
    }

    @Test
    void test() {}
  }

  @Test
  void contextLoadsAfterABeforeAllThatWantsNothing() {
    SpringRuns.of(StartsAStub.class).passed(1);
  }

  @SpringJUnitConfig(SpringRuns.NoBeans.class)
  @EmbeddedBroker(scope = EmbeddedBroker.Scope.CLASS)
  static class Locking {
    @RepeatedTest(5)
    @ResourceLock("ledger")
    void one() {}

    @RepeatedTest(5)
    @ResourceLock("ledger")
    void other() {}
  }

  static class LockingToo extends Locking {}

  @RepeatedTest(5)
  @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void classesThatShareAContextAndALockDoNotDeadlock() {
    SpringRuns.of(Run.PARALLEL, Locking.class, LockingToo.class).passed(20);
  }

  @SpringJUnitConfig(SpringRuns.NoBeans.class)
  @EmbeddedBroker(topics = "orders", scope = EmbeddedBroker.Scope.CLASS)
  @DirtiesContext(classMode = DirtiesContext.ClassMode.AFTER_EACH_TEST_METHOD)
  @TestInstance(TestInstance.Lifecycle.PER_CLASS)
  static class Dirtying {
    static Broker shared;
    Broker own;

    @BeforeAll
    void fillsTheFields() {}

    @RepeatedTest(3)
    void test(Broker broker) {
      Run.note(broker);
      assertThat(List.of(shared, own)).containsOnly(broker);
    }
  }

  @Test
  void fieldsFollowTheBrokerOfANewContext() {
    SpringRuns.of(Dirtying.class).passed(3).usedBrokers(3);
  }

  @EmbeddedBroker(scope = EmbeddedBroker.Scope.CLASS)
  static class Sourced {
    static Broker field;

    static Stream<Broker> brokers(Broker parameter) {
      return Stream.of(field, parameter);
    }

    static Stream<Arguments> producers() {
      return Stream.of(Arguments.of("first", new MockProducer<String, String>()));
    }

    @ParameterizedTest(autoCloseArguments = false)
    @MethodSource("brokers")
    void factorySeesTheTestsBroker(Object argument, Broker broker) {
      assertThat(argument).isSameAs(broker);
    }

    @ParameterizedTest
    @MethodSource("producers")
    void ownArgumentIsLeftAlone(
        String name, Producer<String, String> own, Producer<String, String> injected) {
      assertThat(own).isInstanceOf(MockProducer.class);
      assertThat(injected).isInstanceOf(KafkaProducer.class);
    }
  }

  @SpringJUnitConfig(SpringRuns.NoBeans.class)
  @EmbeddedBroker
  static class SourcedUnderSpring extends Sourced {}

  @Test
  void argumentSourcesWorkWithInjection() {
    Run.of(Sourced.class).passed(3);
    SpringRuns.of(SourcedUnderSpring.class).passed(3);
  }

  @EmbeddedBroker
  static class FactoryWantsATestsBroker {
    static Stream<String> addresses(Broker broker) {
      return Stream.of(broker.bootstrapServers());
    }

    @ParameterizedTest
    @MethodSource("addresses")
    void test(String address) {}
  }

  @Test
  void factoryCannotHaveTheBrokerOfOneTest() {
    assertThat(Run.of(FactoryWantsATestsBroker.class).failure())
        .hasStackTraceContaining("outlives a test");
  }

  @SpringJUnitConfig(SpringRuns.NoBeans.class)
  @EmbeddedBroker(
      topics = {"${in:wrong}", "${out}"},
      config = "num.partitions=4")
  static class Placeholders {
    @DynamicPropertySource
    static void properties(DynamicPropertyRegistry registry) {
      registry.add("in", () -> "orders");
      registry.add("out", () -> "orders");
    }

    @Test
    void test(
        Broker broker,
        @InjectClient(config = "group.id=${in}-readers") Consumer<String, String> consumer) {
      assertThat(broker.topic("orders").partitionCount()).isEqualTo(4);
      assertThat(broker.topic("wrong").exists()).isFalse();
      assertThat(consumer.groupMetadata().groupId()).isEqualTo("orders-readers");
    }
  }

  @Test
  void placeholdersResolveEverywhere() {
    SpringRuns.of(Placeholders.class).passed(1);
  }

  @EmbeddedBroker(topics = "orders")
  static class Interrupted {
    @Test
    void test(Producer<String, String> producer, Consumer<String, String> consumer, Admin admin) {
      producer.send(new ProducerRecord<>("orders", "tea"));
      consumer.subscribe(List.of("orders"));
      Thread.currentThread().interrupt();
    }
  }

  @Test
  void interruptedTestStillHasItsClientsClosed() {
    Run.of(Interrupted.class).passed(1);
    assertThat(Thread.interrupted()).isFalse();
  }

  @EmbeddedBroker
  static class Waits {
    @Test
    void test(Broker broker) {
      broker.group("billing").awaitCaughtUp();
    }
  }

  @Test
  void configurationParameterSetsTheDefaultTimeOut() {
    assertThat(Run.of(Map.of("embeddedbroker.timeout", "30ms"), Waits.class).failure())
        .hasMessageContaining("within 30 ms");
  }
}
