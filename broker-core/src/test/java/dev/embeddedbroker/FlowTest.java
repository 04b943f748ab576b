package dev.embeddedbroker;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.embeddedbroker.internal.runtime.BrokerBuilder;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class FlowTest {
  private final Broker broker =
      new BrokerBuilder().timeout(Duration.ofMillis(100)).topic("in", 1).topic("out", 1).start();
  private final Flow flow = broker.flow("in", "out", "dead");

  @AfterEach
  void close() {
    broker.close();
  }

  @Test
  void namesWhatWasLostAndCountsADeadLetter() {
    send("in", "a=1", "b=2", "c=3");
    send("out", "a=x");
    send("dead", "c=x");
    assertThatThrownBy(flow::assertAtLeastOnce)
        .hasMessageEndingWith("1 record was lost: in-0@1 b=2");
    flow.where(input -> !"b".equals(input.keyAsString())).assertAtLeastOnce();
  }

  @Test
  void seesARepeatThatComesAfterTheAssertion() {
    send("in", "a=1");
    send("out", "a=x");
    flow.assertExactlyOnce();
    send("out", "a=x");
    assertThatThrownBy(broker::verify).hasMessageContaining("in-0@0 a=1 came out 2 times");
  }

  @Test
  void judgesOrderByTheFirstOutputs() {
    send("in", "a=1", "a=2", "b=1", "b=2");
    send("out", "a=1", "a=2", "a=1", "b=2", "b=1");
    assertThatThrownBy(flow::assertOrderPerKey)
        .hasMessageEndingWith("1 record was out of order: in-0@2 b=1 came out after in-0@3 b=2");
  }

  @Test
  void neverPassesOnNothingOrOnAGuess() {
    assertThatThrownBy(flow::assertAtLeastOnce).hasMessageContaining("has no input");
    send("in", "a=1", "a=2");
    send("out", "a=bill 1", "a=bill 2");
    assertThatThrownBy(flow::assertAtLeastOnce).hasMessageContaining("Call matchedBy");
    flow.matchedBy(StoredRecord::valueAsString, output -> output.valueAsString().substring(5))
        .assertOrderPerKey();
  }

  private void send(String topic, String... records) {
    Stream.of(records)
        .map(each -> each.split("="))
        .forEach(each -> broker.topic(topic).send(each[0], each[1]));
  }
}
