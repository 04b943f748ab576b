package dev.embeddedbroker;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

class FetchAfterWorkTest {
  @Test
  void retryDoesNotWaitOutTheFetchThatIsUnderWay() {
    TopicPartition orders = new TopicPartition("orders", 0);
    try (Broker broker = Broker.builder().start();
        var consumer =
            Clients.consumer(broker, "fetch.max.wait.ms", 600_000, "request.timeout.ms", 700_000)) {
      broker.topic("orders").send("42", "tea");
      consumer.assign(List.of(orders));
      Clients.poll(consumer, 1);

      consumer.seek(orders, 0);

      assertThat(Clients.poll(consumer, 1)).containsExactly("tea");
    }
  }
}
