package dev.embeddedbroker.junit.simulated;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.processor.PunctuationType;
import org.apache.kafka.streams.processor.api.Processor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.scheduling.concurrent.ThreadPoolTaskScheduler;
import org.springframework.scheduling.support.CronTrigger;

/** Which periodic work a wait gives a turn in skipped time. */
@EmbeddedBroker(
    topics = {"in", "out"},
    skipIdleTime = true)
class PeriodicWorkTest {
  @ParameterizedTest
  @ValueSource(strings = {"PT0.01S", "PT2M", "PT6M"})
  void aNegativeAssertionKnowsOfAPunctuator(Duration period, Broker broker) {
    broker.topic("in").send("1", "tea");
    try (KafkaStreams streams = batching(broker, period, true)) {
      assertThatThrownBy(broker.topic("out")::assertStaysEmpty)
          .hasMessageContaining("got 1 record");
    }
  }

  @Test
  void aPunctuatorThatAlwaysWritesGetsOnlySomeTurns(Broker broker) {
    broker.topic("in").send("1", "tea");
    try (KafkaStreams streams = batching(broker, Duration.ofMinutes(1), false)) {
      broker.awaitIdle();
      assertThat(broker.topic("out").records()).hasSize(5);
    }
  }

  @Test
  void aPausedApplicationComesToRest(Broker broker) {
    broker.topic("in").send("1", "tea");
    try (KafkaStreams streams = batching(broker, Duration.ofMinutes(1), false)) {
      broker.group("batcher").awaitCaughtUp(Duration.ofMinutes(1));
      streams.pause();
      broker.topic("out").assertStaysEmpty();
    }
  }

  @Test
  void aSlowTaskGetsATurnFromTheFirstNegativeAssertionOnly(Broker broker) {
    var turns = new AtomicInteger();
    var timer = Executors.newSingleThreadScheduledExecutor();
    timer.scheduleAtFixedRate(turns::incrementAndGet, 1, 1, TimeUnit.HOURS);
    try {
      broker.awaitIdle();
      assertThat(turns).hasValue(0);
      broker.topic("out").assertStaysEmpty();
      broker.topic("in").assertStaysEmpty();
      assertThat(turns).hasValue(1);
    } finally {
      timer.shutdownNow();
    }
  }

  @Test
  void aCronTaskIsKnownAfterItsFirstTurn(Broker broker) throws InterruptedException {
    var owed = new AtomicBoolean();
    var scheduler = new ThreadPoolTaskScheduler();
    scheduler.initialize();
    scheduler.schedule(() -> owed.set(false), new CronTrigger("0 * * * * *"));
    try {
      TimeUnit.SECONDS.sleep(62 - Instant.now().getEpochSecond() % 60);
      owed.set(true);
      broker.awaitIdle();
      assertThat(owed).isFalse();
    } finally {
      scheduler.shutdown();
    }
  }

  private static KafkaStreams batching(Broker broker, Duration period, boolean forgets) {
    Topology topology =
        new Topology()
            .addSource("in", "in")
            .addProcessor("batch", () -> new Batcher(period, forgets), "in")
            .addSink("out", "out", "batch");
    Map<String, Object> config = new HashMap<>(broker.streamsConfig("batcher"));
    config.put("default.key.serde", Serdes.StringSerde.class);
    config.put("default.value.serde", Serdes.StringSerde.class);
    KafkaStreams streams = new KafkaStreams(topology, new StreamsConfig(config));
    streams.start();
    return streams;
  }

  private record Batcher(Duration period, boolean forgets, List<Record<String, String>> held)
      implements Processor<String, String, String, String> {
    Batcher(Duration period, boolean forgets) {
      this(period, forgets, new ArrayList<>());
    }

    @Override
    public void init(ProcessorContext<String, String> context) {
      context.schedule(
          period,
          PunctuationType.WALL_CLOCK_TIME,
          now -> {
            held.forEach(context::forward);
            held.removeIf(record -> forgets);
          });
    }

    @Override
    public void process(Record<String, String> record) {
      held.add(record);
    }
  }
}
