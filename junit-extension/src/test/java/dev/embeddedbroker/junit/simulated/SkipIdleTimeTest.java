package dev.embeddedbroker.junit.simulated;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.timeout;
import static org.mockito.Mockito.verify;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Timer;
import java.util.TimerTask;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.processor.PunctuationType;
import org.apache.kafka.streams.processor.api.Processor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.JRE;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.publisher.Mono;

/** In real time these would take many hours. */
@EmbeddedBroker(
    topics = {"in", "out"},
    skipIdleTime = true)
class SkipIdleTimeTest {
  private final Instant began = Instant.now();

  @Test
  void anHoursBackOffPasses(Broker broker) throws Exception {
    broker.topic("in").send("1", "tea");
    ScheduledExecutorService retries = Executors.newSingleThreadScheduledExecutor();
    try (var app =
        new Relay(broker.bootstrapServers(), send -> retries.schedule(send, 1, TimeUnit.HOURS))) {
      broker.topic("out").awaitRecords(1, Duration.ofHours(2));
      assertThat(passed()).isBetween(Duration.ofHours(1), Duration.ofMinutes(65));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"classic", "consumer"})
  void aCrashedMemberKeepsItsPartitionsForItsSession(String protocol, Broker broker)
      throws Exception {
    Map<String, Object> config =
        Map.of("bootstrap.servers", broker.bootstrapServers(), "group.protocol", protocol);
    var app = broker.application(own -> new Relay(config, Runnable::run));
    broker.group("relay").awaitStable(1);
    app.crash();
    broker.topic("in").send("1", "tea");
    try (var successor = new Relay(config, Runnable::run)) {
      broker.topic("out").awaitRecords(1, Duration.ofMinutes(5));
      assertThat(passed()).isGreaterThan(Duration.ofSeconds(45));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"classic", "consumer"})
  void aConsumerOutlastsAnOutageOfTenMinutes(String protocol, Broker broker) throws Exception {
    try (var app =
        new Relay(
            Map.of("bootstrap.servers", broker.bootstrapServers(), "group.protocol", protocol),
            Runnable::run)) {
      broker.group("relay").awaitStable(1);
      broker.node(0).stop();
      TimeUnit.MINUTES.sleep(10);
      broker.node(0).start();
      broker.topic("in").send("1", "tea");
      assertThat(broker.topic("out").awaitRecords(1, Duration.ofMinutes(5))).hasSize(1);
    }
  }

  @Test
  void aProducerGivesUpAtItsDeliveryTimeOut(Broker broker) throws Exception {
    // By default a producer that has seen its last node go forgets the topic, and send() times out.
    try (var producer =
        new KafkaProducer<>(
            Map.of(
                "bootstrap.servers",
                broker.bootstrapServers(),
                "metadata.recovery.strategy",
                "none"),
            new StringSerializer(),
            new StringSerializer())) {
      producer.send(new ProducerRecord<>("out", "first")).get();
      broker.node(0).stop();
      assertThatThrownBy(producer.send(new ProducerRecord<>("out", "second"))::get)
          .hasMessageContaining("Expiring 1 record");
      assertThat(passed()).isGreaterThan(Duration.ofSeconds(120));
    }
  }

  @Test
  void aPunctuatorOfStreamsGoesByTheSkippedClock(Broker broker) {
    Topology topology =
        new Topology()
            .addSource("in", "in")
            .addProcessor("tick", Ticker::new, "in")
            .addSink("out", "out", "tick");
    Map<String, Object> config = new HashMap<>(broker.streamsConfig("ticker"));
    config.putAll(
        Map.of(
            "default.key.serde",
            Serdes.StringSerde.class,
            "default.value.serde",
            Serdes.StringSerde.class));
    try (KafkaStreams streams = new KafkaStreams(topology, new StreamsConfig(config))) {
      streams.start();
      broker.topic("out").awaitRecords(2, Duration.ofHours(1));
      assertThat(passed()).isGreaterThan(Duration.ofMinutes(10));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"executor", "timer", "future", "reactor", "sleeps", "flusher"})
  void aNegativeAssertionKnowsOfWorkThatWasPutOff(String way, Broker broker) throws Exception {
    ScheduledExecutorService pool = Executors.newSingleThreadScheduledExecutor();
    Queue<Runnable> batch = new ConcurrentLinkedQueue<>();
    pool.scheduleWithFixedDelay(
        () -> Optional.ofNullable(batch.poll()).ifPresent(Runnable::run), 1, 1, TimeUnit.MINUTES);
    Relay.Work later =
        send -> {
          switch (way) {
            case "executor" -> pool.schedule(send, 5, TimeUnit.MINUTES);
            case "timer" ->
                new Timer()
                    .schedule(
                        new TimerTask() {
                          @Override
                          public void run() {
                            send.run();
                          }
                        },
                        300_000);
            case "future" ->
                CompletableFuture.runAsync(
                    send, CompletableFuture.delayedExecutor(5, TimeUnit.MINUTES));
            case "reactor" -> Mono.delay(Duration.ofMinutes(5)).subscribe(tick -> send.run());
            case "flusher" -> batch.add(send);
            default ->
                pool.submit(
                    () -> {
                      for (int seconds = 1; seconds < 200; seconds *= 2) {
                        TimeUnit.SECONDS.sleep(seconds);
                      }
                      send.run();
                      return null;
                    });
          }
        };
    broker.topic("in").send("1", "tea");
    try (var app = new Relay(broker.bootstrapServers(), later)) {
      assertThatThrownBy(broker.topic("out")::assertStaysEmpty)
          .hasMessageContaining("got 1 record");
    } finally {
      pool.shutdownNow();
    }
  }

  @Test
  void timersThatNeverEndDoNotKeepAnApplicationFromRest(Broker broker) throws Exception {
    ScheduledExecutorService pool = Executors.newScheduledThreadPool(2);
    pool.submit(
        () -> {
          while (true) {
            TimeUnit.SECONDS.sleep(1);
          }
        });
    pool.scheduleAtFixedRate(
        () -> broker.topic("heartbeats").send("beat", "beat"), 1, 1, TimeUnit.SECONDS);
    broker.topic("in").send("1", "tea");
    try (var app = new Relay(broker.bootstrapServers(), send -> {})) {
      broker.awaitIdle();
      assertThat(broker.group("relay").lag()).isZero();
    } finally {
      pool.shutdownNow();
      pool.awaitTermination(1, TimeUnit.MINUTES);
    }
  }

  @Test
  void aLoopWhosePausesVaryIsNotTakenForABackOff(Broker broker) throws Exception {
    ExecutorService pool = Executors.newSingleThreadExecutor();
    pool.submit(
        () -> {
          for (int turn = 0; ; turn++) {
            TimeUnit.SECONDS.sleep(turn % 2 == 0 ? 10 : 30);
          }
        });
    try {
      broker.awaitIdle();
      assertThat(passed()).isLessThan(Duration.ofMinutes(5));
    } finally {
      pool.shutdownNow();
      pool.awaitTermination(1, TimeUnit.MINUTES);
    }
  }

  @Test
  @EmbeddedBroker(
      topics = {"in", "out"},
      skipIdleTime = true,
      tls = true)
  void worksOverTlsAndBesideMockito(Broker broker) throws Exception {
    Runnable listener = mock(Runnable.class);
    broker.topic("in").send("1", "tea");
    try (var app =
        new Relay(
            broker.clientConfig(),
            send -> {
              TimeUnit.MINUTES.sleep(2);
              listener.run();
            })) {
      verify(listener, timeout(600_000)).run();
      assertThat(passed()).isGreaterThan(Duration.ofMinutes(2));
    }
  }

  @Test
  @EnabledForJreRange(min = JRE.JAVA_21)
  void virtualThreadsSleepAndCrash(Broker broker) throws Exception {
    List<String> effects = new CopyOnWriteArrayList<>();
    broker.topic("in").send("1", "tea");
    var app =
        broker.application(
            config ->
                new Relay(
                    broker.bootstrapServers(),
                    send -> {
                      var pool =
                          (ExecutorService)
                              Executors.class
                                  .getMethod("newVirtualThreadPerTaskExecutor")
                                  .invoke(null);
                      pool.submit(
                          () -> {
                            try {
                              TimeUnit.MINUTES.sleep(5);
                              send.run();
                              TimeUnit.DAYS.sleep(1);
                            } finally {
                              effects.add("finally");
                            }
                            return null;
                          });
                    }));
    broker.awaitIdle();
    assertThat(broker.topic("out").records()).hasSize(1);
    app.crash();
    TimeUnit.MINUTES.sleep(1);
    assertThat(effects).isEmpty();
  }

  private Duration passed() {
    return Duration.between(began, Instant.now());
  }

  private static final class Ticker implements Processor<String, String, String, String> {
    @Override
    public void init(ProcessorContext<String, String> context) {
      context.schedule(
          Duration.ofMinutes(5),
          PunctuationType.WALL_CLOCK_TIME,
          now -> context.forward(new Record<>("tick", "tick", now)));
    }

    @Override
    public void process(Record<String, String> record) {}
  }
}
