package dev.embeddedbroker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

class BrokerTest {
  @Test
  void consumerReadsWhatProducerSent() {
    try (Broker broker = Broker.builder().topic("orders", 1).start();
        var consumer = Clients.consumer(broker)) {
      Clients.send(broker, "orders", "tea", "milk");
      consumer.assign(List.of(new TopicPartition("orders", 0)));

      assertThat(Clients.poll(consumer, 2)).containsExactly("tea", "milk");
      assertThat(broker.topic("orders").awaitRecords(2))
          .extracting(StoredRecord::valueAsString)
          .containsExactly("tea", "milk");
    }
  }

  @Test
  void closeFreesThePortAndCanBeRepeated() {
    Broker first = Broker.builder().start();
    int port = Integer.parseInt(first.bootstrapServers().split(":")[1]);
    assertThatThrownBy(() -> Broker.builder().port(port).start())
        .isInstanceOf(UncheckedIOException.class)
        .hasMessageContaining("127.0.0.1:" + port);

    first.close();
    first.close();

    try (Broker second = Broker.builder().port(port).start()) {
      assertThat(second.bootstrapServers()).isEqualTo(first.bootstrapServers());
    }
    assertThatThrownBy(() -> first.topic("orders").exists()).hasMessage("The broker is closed");
  }

  @Test
  void waitThatTimesOutSaysWhatTheBrokerSaw() {
    try (Broker broker = Broker.builder().topic("orders", 2).start()) {
      assertThatThrownBy(() -> broker.topic("ordres").awaitRecords(1, Duration.ZERO))
          .isInstanceOf(AssertionError.class)
          .hasMessageContainingAll("\"ordres\"", "does not exist", "orders");
    }
  }
}
