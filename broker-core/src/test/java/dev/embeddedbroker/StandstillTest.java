package dev.embeddedbroker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.time.Duration;
import java.util.concurrent.FutureTask;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** A JVM that stands still, as at a breakpoint, loses neither a wait nor a member. */
class StandstillTest {
  @Test
  @DisabledOnOs(OS.WINDOWS)
  void stoppedJvmKeepsItsMembersAndItsWaits() {
    ChildJvm.run(Stopped.class);
  }

  @Test
  void settingChangesTheDefaultTimeOut() {
    assertThat(ChildJvm.run(Waiting.class, "-Dembeddedbroker.timeout=50ms"))
        .contains("within 50 ms");
  }

  static final class Waiting {
    public static void main(String[] args) {
      try (Broker broker = Broker.builder().start()) {
        System.out.println(
            catchThrowable(() -> broker.topic("orders").awaitRecords(1)).getMessage());
      }
    }
  }

  static final class Stopped {
    public static void main(String[] args) throws Exception {
      try (Broker broker =
              Broker.builder()
                  .topic("orders", 1)
                  .config("group.consumer.session.timeout.ms", 4000)
                  .start();
          var app = Stage.reading(broker, "billing", "orders", "group.protocol", "consumer");
          var producer = Clients.producer(broker)) {
        broker.group("billing").awaitStable(1);
        producer.partitionsFor("orders");
        long self = ProcessHandle.current().pid();
        var waiting =
            new FutureTask<>(() -> broker.topic("orders").awaitRecords(1, Duration.ofSeconds(4)));
        new Thread(waiting).start();
        new ProcessBuilder("sh", "-c", "kill -STOP " + self + "; sleep 5; kill -CONT " + self)
            .start()
            .waitFor();
        producer.send(new ProducerRecord<>("orders", "tea"));
        waiting.get();
        broker.group("billing").awaitCaughtUp();
        assertThat(app.seen).containsExactly("tea");
        assertThat(broker.group("billing").rebalances()).hasSize(1);
      }
    }
  }
}
