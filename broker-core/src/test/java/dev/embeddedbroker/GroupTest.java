package dev.embeddedbroker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class GroupTest {
  private final Broker broker = Broker.builder().topic("orders", 1).nodes(3).start();
  private final Group billing = broker.group("billing");

  @AfterEach
  void stop() {
    broker.close();
  }

  @Test
  void commitMovesLagToZeroAndOutlivesTheMember() {
    Clients.send(broker, "orders", "tea", "milk");
    PartitionId partition = new PartitionId("orders", 0);
    try (var consumer = Clients.consumer(broker, "group.id", "billing", "client.id", "billing-1")) {
      consumer.subscribe(List.of("orders"));
      Clients.poll(consumer, 2);
      assertThat(billing.awaitStable(1))
          .extracting(Member::clientId, Member::assignment)
          .containsExactly(tuple("billing-1", Set.of(partition)));
      assertThatThrownBy(() -> billing.awaitCaughtUp(Duration.ZERO))
          .isInstanceOf(AssertionError.class)
          .hasMessageContainingAll("lag 2 on orders-0 (no commit, end 2)", "billing-1");

      consumer.commitSync();

      billing.awaitCaughtUp();
    }
    assertThat(billing.awaitStable(0)).isEmpty();
    assertThat(billing.committedOffsets()).isEqualTo(Map.of(partition, 2L));
  }

  @Test
  void groupThatNeverStartedIsNotCaughtUp() {
    assertThatThrownBy(() -> billing.awaitCaughtUp(Duration.ZERO))
        .isInstanceOf(AssertionError.class)
        .hasMessageContaining("does not exist");
  }
}
