package dev.embeddedbroker;

import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A mistaken call on a handle says what is wrong. */
class HandleMistakesTest {
  private final Broker broker = Broker.builder().topic("orders", 1).start();

  @AfterEach
  void stop() {
    broker.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "orders:3", "${topic}", ".."})
  void topicThatCannotExistIsRefused(String name) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> broker.topic(name))
        .withMessageContaining("No topic can be called \"" + name + "\"");
  }

  @Test
  void negativeTimeOutIsRefused() {
    Duration negative = Duration.ofSeconds(-1);
    Fault fault = broker.faults().cutOff("nobody").optional();
    for (Runnable wait :
        List.<Runnable>of(
            () -> broker.topic("orders").awaitRecords(0, negative),
            () -> broker.topic("orders").awaitRecord(record -> true, negative),
            () -> broker.group("billing").awaitStable(0, negative),
            () -> broker.group("billing").awaitCaughtUp(negative),
            () -> fault.awaitHits(1, negative))) {
      assertThatIllegalArgumentException()
          .isThrownBy(wait::run)
          .withMessageContaining("cannot be negative");
    }
  }

  @Test
  void missingTopicIsShownWithTheTenMostLikeIt() {
    Broker.Builder builder = Broker.builder().topic("orders", 1);
    IntStream.range(0, 30).forEach(number -> builder.topic("audit-" + number, 1));
    try (Broker crowded = builder.start()) {
      assertThatThrownBy(() -> crowded.topic("order").awaitRecords(1, Duration.ZERO))
          .hasMessageContainingAll("The topics are [orders, audit-", "] and 21 more.");
    }
  }

  @Test
  void waitForAConsumerThatNobodyPollsSaysSo() {
    try (var consumer = Clients.consumer(broker, "group.id", "billing")) {
      consumer.subscribe(List.of("orders"));
      assertThatThrownBy(() -> broker.group("billing").awaitStable(1, Duration.ZERO))
          .hasMessageContaining("joins its group only inside poll()");
    }
  }

  @Test
  void waitForACommitNamesTheIntervalOnlyOnceAllIsFetched() {
    Clients.send(broker, "orders", "tea");
    Group group = broker.group("billing");
    try (var consumer =
        Clients.consumer(broker, "group.id", "billing", "enable.auto.commit", "false")) {
      consumer.subscribe(List.of("orders"));
      Clients.poll(consumer, 1);
      assertThatThrownBy(() -> group.awaitCaughtUp(Duration.ZERO))
          .hasMessageContaining("auto.commit.interval.ms");

      Fault held = broker.faults().on(Api.FETCH).untilRemoved().hold().optional();
      Clients.send(broker, "orders", "sugar");
      assertThatThrownBy(() -> group.awaitCaughtUp(Duration.ZERO))
          .hasMessageContaining("lag 2")
          .hasMessageNotContaining("Hint");
      held.remove();
    }
  }
}
