package dev.embeddedbroker.junit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.mockito.Mockito.atLeast;
import static org.mockito.Mockito.doReturn;
import static org.mockito.Mockito.timeout;
import static org.mockito.Mockito.times;
import static org.mockito.Mockito.verify;
import static org.mockito.Mockito.when;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.StoredRecord;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.UnaryOperator;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.kafka.annotation.KafkaListener;
import org.springframework.kafka.config.KafkaListenerEndpointRegistry;
import org.springframework.kafka.core.KafkaTemplate;
import org.springframework.test.context.bean.override.mockito.MockitoBean;
import org.springframework.test.context.bean.override.mockito.MockitoSpyBean;
import org.springframework.test.context.junit.jupiter.SpringJUnitConfig;

/** A Spring context as an instance that a search crashes, and what the test keeps meanwhile. */
@Isolated("Looks at every thread of the JVM")
class SpringSearchTest {
  interface Prices extends UnaryOperator<String> {}

  static class Currency {
    String name() {
      return "cents";
    }

    String format(String price) {
      return price + " " + name();
    }
  }

  static class Till {
    final List<String> billed = new CopyOnWriteArrayList<>();
    @Autowired KafkaTemplate<String, String> template;
    @Autowired Prices prices;
    @Autowired Currency currency;

    @KafkaListener(id = "till", topics = "orders")
    void take(ConsumerRecord<String, String> order) {
      bill(order.key(), order.value());
    }

    void bill(String key, String item) {
      billed.add(key);
      template.send("invoices", key, currency.format(prices.apply(item))).join();
    }

    int count() {
      return billed.size();
    }
  }

  @SpringJUnitConfig({ListenerBeans.class, Till.class, Currency.class})
  @EmbeddedBroker(topics = {"orders", "invoices"})
  abstract static class Billing {
    @MockitoBean Prices prices;
    @MockitoSpyBean Currency currency;
    @Autowired Till till;

    @BeforeEach
    void stub() {
      when(prices.apply("tea")).thenReturn("250");
      doReturn("pence").when(currency).name();
    }
  }

  static class Crashed extends Billing {
    @FaultTest(replay = "crash after write:invoices#1", runs = 2)
    void test(Broker broker, @Autowired Till parameter) {
      broker.topic("orders").send("1", "tea");
      broker.awaitIdle();

      assertThat(broker.topic("invoices").records())
          .extracting(StoredRecord::valueAsString)
          .containsOnly("250 pence");
      int invoices = broker.topic("invoices").records().size();
      verify(prices, atLeast(invoices)).apply("tea");
      verify(currency, atLeast(invoices)).format("250");
      if (invoices > 1) {
        // Only what the successor has done is in its memory.
        assertThat(till.billed).containsExactly("1");
        assertThat(List.of(till.count(), parameter.count())).containsOnly(1);
      }
    }
  }

  @Test
  void mocksSpiesAndBeansWorkAcrossACrash() {
    SpringRuns.of(Crashed.class).noneFailed();
  }

  static class PromisesTooMuch extends Billing {
    @FaultTest(replay = "crash after write:invoices#1", runs = 2)
    void test(Broker broker) {
      broker.topic("orders").send("1", "tea");
      broker.flow("orders", "invoices").assertExactlyOnce();
    }
  }

  @Test
  void successorRepeatsWhatWasNotCommitted() {
    assertThat(SpringRuns.of(PromisesTooMuch.class).failure())
        .hasMessageContainingAll("crash after write:invoices#1", "repeated");
  }

  static class Damaging extends Billing {
    @Autowired KafkaListenerEndpointRegistry listeners;

    @FaultTest(replay = "disconnect after write:invoices#1", runs = 2)
    void test(Broker broker) {
      broker.topic("orders").send("1", "tea");
      broker.flow("orders", "invoices").assertAtLeastOnce();
      listeners.getListenerContainer("till").stop();
    }
  }

  @Test
  void eachRunStartsFromAWorkingApplication() {
    SpringRuns.of(Damaging.class).noneFailed();
  }

  static class Joined extends Billing {
    @FaultTest(replay = "second-instance after write:invoices#1", runs = 1)
    void test(Broker broker) {
      broker.topic("orders").send("1", "tea");
      broker.awaitIdle();
      broker.topic("orders").send("2", "tea");
      broker.awaitIdle();

      assertThat(till.billed).endsWith("2");
    }
  }

  @Test
  void fieldsLeadToTheFirstInstanceAgainOnceASecondHasStopped() {
    SpringRuns.of(Joined.class).noneFailed();
  }

  static class WaitingListener extends Billing {
    @FaultTest(replay = "crash after read:orders#1", runs = 2)
    void test(Broker broker) {
      broker.topic("orders").send("1", "tea");
      broker.flow("orders", "invoices").assertExactlyOnce();
    }
  }

  @Test
  void firstReadIsStruckThoughItsFetchWaitedBeforeTheRun() {
    SpringRuns.of(WaitingListener.class).noneFailed();
  }

  static class Impatient extends Billing {
    @FaultTest(replay = "stall:3s after read:orders#1", runs = 1)
    void awaitility(Broker broker) {
      broker.topic("orders").send("1", "tea");
      await().atMost(Duration.ofSeconds(2)).until(() -> till.count() > 0);
    }

    @FaultTest(replay = "stall:3s after read:orders#1", runs = 1)
    void mockito(Broker broker) {
      broker.topic("orders").send("1", "tea");
      verify(prices, timeout(2000)).apply("tea");
    }
  }

  @Test
  void timeOutsOfAwaitilityAndMockitoBeginOnceTheFaultHasHealed() {
    SpringRuns.of(Impatient.class).noneFailed();
  }

  static class SatisfiedEarly extends Billing {
    @FaultTest(replay = "crash before commit:till#1", runs = 1)
    void test(Broker broker) {
      broker.topic("orders").send("1", "tea");
      await()
          .atMost(Duration.ofSeconds(2))
          .untilAsserted(() -> verify(prices, times(1)).apply("tea"));
    }
  }

  @Test
  void awaitilityDoesNotEndBeforeARepeatShows() {
    assertThat(SpringRuns.of(SatisfiedEarly.class).failure())
        .hasMessageContainingAll("crash before commit:till#1", "But was 2 times");
  }

  static class Calling extends Billing {
    @FaultTest(replay = "crash before write:invoices#1", runs = 1)
    void test(Broker broker) {
      try {
        till.bill("1", "tea");
      } catch (IllegalStateException cutOff) {
        assertThat(cutOff).hasMessageContaining("crashed during this call");
        till.bill("1", "tea");
      }
      assertThat(broker.topic("invoices").records()).hasSize(1);
    }
  }

  @Test
  void callThatACrashCutsOffFailsAndTheNextReachesTheSuccessor() {
    SpringRuns.of(Calling.class).noneFailed();
  }
}
