package dev.embeddedbroker.internal.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.Clients;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

class DrainTest {
  @Test
  void waitsForAGroupThatIsBehindUntilItHasCommittedEverything() {
    try (var broker = (RunningBroker) Broker.builder().topic("orders", 1).start();
        var consumer = Clients.consumer(broker, "group.id", "billing")) {
      Clients.send(broker, "orders", "tea", "milk");
      consumer.subscribe(List.of("orders"));
      Clients.poll(consumer, 2);
      var lagAfterTheDrain =
          new FutureTask<>(
              () -> {
                new Drain(broker.loop, Duration.ofMinutes(1)).await();
                return broker.group("billing").lag();
              });
      Thread drainer = new Thread(lagAfterTheDrain);
      drainer.start();

      for (long offset = 1; offset <= 2; offset++) {
        await()
            .pollInterval(Duration.ofMillis(1))
            .until(() -> drainer.getState() == Thread.State.TIMED_WAITING);
        consumer.commitSync(Map.of(new TopicPartition("orders", 0), new OffsetAndMetadata(offset)));
      }
      assertThat(lagAfterTheDrain).succeedsWithin(Duration.ofSeconds(30)).isEqualTo(0L);
    }
  }
}
