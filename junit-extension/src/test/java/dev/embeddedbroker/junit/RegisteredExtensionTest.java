package dev.embeddedbroker.junit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker.Scope;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.InvalidRecordException;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;

@Isolated("Looks at every thread of the JVM")
class RegisteredExtensionTest {
  static class FreshEach {
    static final Meeting ALL_RUNNING = new Meeting(2);

    @RegisterExtension
    static final EmbeddedBrokerExtension KAFKA =
        EmbeddedBrokerExtension.builder()
            .topic("prices", 3, Map.of("cleanup.policy", "compact"))
            .build();

    @RepeatedTest(2)
    void own(Broker broker, Producer<String, String> producer) throws Exception {
      ALL_RUNNING.await();
      assertThat(KAFKA.broker()).isSameAs(broker);
      assertThatThrownBy(() -> producer.send(new ProducerRecord<>("prices", "no key")).get())
          .hasCauseInstanceOf(InvalidRecordException.class);
      Run.note(broker);
    }
  }

  @Test
  void eachOfParallelTestsFindsItsOwnBroker() {
    Run.of(Run.PARALLEL, FreshEach.class).passed(2).usedBrokers(2);
    assertThatIllegalStateException()
        .isThrownBy(FreshEach.KAFKA::broker)
        .withMessageContaining("No broker is running");
  }

  static class PerClass {
    @RegisterExtension
    static final EmbeddedBrokerExtension KAFKA =
        EmbeddedBrokerExtension.builder().scope(Scope.CLASS).build();

    @BeforeAll
    static void before() {
      Run.note(KAFKA.broker());
    }

    @Test
    void fromAnyThread() {
      Run.note(CompletableFuture.supplyAsync(KAFKA::broker).join());
    }

    @Nested
    class Inner {
      @Test
      void nested(Broker broker) {
        Run.note(broker);
      }
    }
  }

  @Test
  void classSharesOneBroker() {
    Run.of(PerClass.class).passed(2).usedBrokers(1);
  }

  static class TwoClusters {
    @Order(1)
    @RegisterExtension
    final EmbeddedBrokerExtension source = EmbeddedBrokerExtension.builder().build();

    @Order(2)
    @RegisterExtension
    final EmbeddedBrokerExtension mirror = EmbeddedBrokerExtension.builder().build();

    @Test
    void firstIsInjected(Broker broker) {
      assertThat(broker).isSameAs(source.broker());
      Run.note(source.broker());
      Run.note(mirror.broker());
    }

    @Test
    @EmbeddedBroker
    void annotationIsInjected(Broker broker) {
      Stream.of(broker, source.broker(), mirror.broker()).forEach(Run::note);
    }
  }

  @Test
  void testMayHaveSeveralBrokers() {
    Run.of(TwoClusters.class).passed(2).usedBrokers(5);
  }

  static class ClassScopeInInstanceField {
    @RegisterExtension
    final EmbeddedBrokerExtension kafka =
        EmbeddedBrokerExtension.builder().scope(Scope.CLASS).build();

    @Test
    void never() {}
  }

  @Test
  void classScopeNeedsStaticField() {
    assertThat(Run.of(ClassScopeInInstanceField.class).failure())
        .hasMessageContaining("must be in a static field");
  }

  static class Loaded {
    static Path orders;

    @RegisterExtension
    final EmbeddedBrokerExtension kafka =
        EmbeddedBrokerExtension.builder().fixture("orders", orders).schemaRegistry().build();

    @Test
    void hasBoth(Broker broker) {
      assertThat(broker.topic("orders").records()).hasSize(1);
      assertThat(broker.clientConfig()).containsValue(broker.schemaRegistry().url());
    }
  }

  @Test
  void brokerGetsItsFixtureAndItsRegistry(@TempDir Path folder) throws IOException {
    Loaded.orders = Files.writeString(folder.resolve("orders.jsonl"), "{\"value\": \"tea\"}");

    Run.of(Loaded.class).passed(1);
  }

  @Test
  void builderHasEverySettingOfTheBrokersOwn() {
    assertThat(signatures(EmbeddedBrokerExtension.Builder.class))
        .containsAll(signatures(Broker.Builder.class));
  }

  private static List<String> signatures(Class<?> builder) {
    return Stream.of(builder.getMethods())
        .filter(method -> method.getReturnType() == builder)
        .map(method -> method.getName() + List.of(method.getParameterTypes()))
        .toList();
  }

  @Test
  void builderRefusesBadTopicAtOnce() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> EmbeddedBrokerExtension.builder().topic("orders", 0).build())
        .withMessageContaining("orders");
  }
}
