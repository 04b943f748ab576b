package dev.embeddedbroker.junit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.embeddedbroker.Broker;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.Disposable;
import reactor.core.Disposables;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;

/** In real time, waits see what an application hands to Reactor's shared schedulers. */
@Isolated("It takes the threads of Reactor's schedulers")
class ReactorWorkTest {
  private final Broker broker = Broker.builder().topic("orders", 1).start();
  private final CompletableFuture<Void> release = new CompletableFuture<>();
  private final AtomicInteger bills = new AtomicInteger();
  private final Disposable.Composite subscriptions = Disposables.composite();

  @AfterEach
  void stop() {
    release.complete(null);
    subscriptions.dispose();
    broker.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"boundedElastic", "parallel"})
  void taskIsWaitedFor(String name) {
    Scheduler scheduler =
        name.equals("parallel") ? Schedulers.parallel() : Schedulers.boundedElastic();
    commitAnOrder();
    Mono.fromRunnable(release::join).subscribeOn(scheduler).doOnSuccess(done -> bill()).subscribe();

    assertThatThrownBy(() -> broker.awaitIdle(Duration.ofMillis(250)))
        .hasMessageContaining("not idle");
    release.complete(null);
    broker.awaitIdle();

    assertThat(bills).hasValue(1);
  }

  @Test
  void delayIsWaitedFor() {
    commitAnOrder();
    Mono.delay(Duration.ofMillis(500)).subscribe(tick -> bill());

    broker.awaitIdle();

    assertThat(bills).hasValue(1);
  }

  @Test
  void periodicTaskAndDistantTimerDoNotCount() {
    commitAnOrder();
    subscriptions.add(Flux.interval(Duration.ofMillis(10)).subscribe(tick -> release.join()));
    subscriptions.add(Mono.delay(Duration.ofHours(1)).subscribe());

    broker.awaitIdle();

    assertThat(broker.group("billing").lag()).isZero();
  }

  private void commitAnOrder() {
    broker.topic("orders").send("42", "tea");
    Map<String, Object> config =
        Map.of(
            "bootstrap.servers",
            broker.bootstrapServers(),
            "group.id",
            "billing",
            "auto.offset.reset",
            "earliest",
            "fetch.max.wait.ms",
            10);
    try (var consumer =
        new KafkaConsumer<>(config, new StringDeserializer(), new StringDeserializer())) {
      consumer.subscribe(List.of("orders"));
      assertThat(consumer.poll(Duration.ofSeconds(20))).hasSize(1);
    }
  }

  private void bill() {
    bills.incrementAndGet();
  }
}
