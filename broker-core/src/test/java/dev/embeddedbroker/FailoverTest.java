package dev.embeddedbroker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FailoverTest {
  private static final Duration PATIENCE = Duration.ofSeconds(60);
  private static final int RECORDS_PER_STEP = 100;

  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final AtomicBoolean consuming = new AtomicBoolean(true);
  private final Set<String> consumed = ConcurrentHashMap.newKeySet();

  @AfterEach
  void stopThreads() {
    consuming.set(false);
    threads.shutdownNow();
  }

  @ParameterizedTest
  @ValueSource(strings = {"classic", "consumer"})
  void rollingRestartUnderLoadLosesAndRepeatsNothing(String protocol) throws Exception {
    try (Broker broker =
        Broker.builder().nodes(3).topic("orders", 6, Map.of("min.insync.replicas", 2)).start()) {
      List<Future<?>> members = List.of(member(broker, protocol), member(broker, protocol));
      broker.group("billing").awaitStable(2, PATIENCE);
      AtomicBoolean producing = new AtomicBoolean(true);
      Future<Integer> load = threads.submit(() -> produceWhile(broker, producing));
      for (int id = 0; id < 3; id++) {
        awaitProgress();
        broker.node(id).stop();
        awaitProgress();
        broker.node(id).start();
      }
      awaitProgress();
      producing.set(false);
      List<String> sent = IntStream.range(0, load.get()).mapToObj(Integer::toString).toList();
      broker.group("billing").awaitCaughtUp(PATIENCE);
      finish(members);

      List<StoredRecord> stored = broker.topic("orders").records();
      for (int partition = 0; partition < 6; partition++) {
        int index = partition;
        assertThat(
                stored.stream()
                    .filter(record -> record.partition() == index)
                    .map(StoredRecord::valueAsString)
                    .toList())
            .isEqualTo(
                sent.stream().filter(value -> Integer.parseInt(value) % 6 == index).toList());
      }
      assertThat(consumed).isEqualTo(Set.copyOf(sent));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"classic", "consumer"})
  void outageLongerThanASessionEvictsNobody(String protocol) throws Exception {
    try (Broker broker = Broker.builder().topic("orders", 2).start()) {
      List<Future<?>> members = List.of(member(broker, protocol), member(broker, protocol));
      List<String> before = ids(broker.group("billing").awaitStable(2, PATIENCE));

      broker.node(0).stop();
      broker.clock().advance(Duration.ofMinutes(10));
      broker.node(0).start();
      Clients.send(broker, "orders", "tea");
      broker.group("billing").awaitCaughtUp(PATIENCE);

      assertThat(ids(broker.group("billing").members())).isEqualTo(before);
      finish(members);
      assertThat(consumed).containsExactly("tea");
    }
  }

  private static List<String> ids(List<Member> members) {
    return members.stream().map(Member::memberId).sorted().toList();
  }

  private void awaitProgress() {
    int goal = consumed.size() + RECORDS_PER_STEP;
    await()
        .pollInterval(Duration.ofMillis(5))
        .atMost(PATIENCE)
        .until(() -> consumed.size() >= goal);
  }

  private void finish(List<Future<?>> members) throws Exception {
    consuming.set(false);
    for (Future<?> member : members) {
      member.get();
    }
  }

  /** Keeps a window of sends in flight, and returns how many were acknowledged. */
  private static int produceWhile(Broker broker, AtomicBoolean producing) throws Exception {
    try (var producer =
        Clients.producer(
            broker,
            "retry.backoff.ms",
            10,
            "reconnect.backoff.max.ms",
            50,
            "batch.size",
            200,
            "linger.ms",
            0)) {
      Deque<Future<?>> inFlight = new ArrayDeque<>();
      int sent = 0;
      while (producing.get()) {
        inFlight.add(
            producer.send(new ProducerRecord<>("orders", sent % 6, null, Integer.toString(sent))));
        sent++;
        if (inFlight.size() > RECORDS_PER_STEP) {
          inFlight.remove().get();
        }
      }
      for (Future<?> send : inFlight) {
        send.get();
      }
      return sent;
    }
  }

  private Future<?> member(Broker broker, String protocol) {
    return threads.submit(
        () -> {
          try (var consumer =
              Clients.consumer(
                  broker,
                  "group.id",
                  "billing",
                  "group.protocol",
                  protocol,
                  "retry.backoff.ms",
                  10,
                  "reconnect.backoff.max.ms",
                  50,
                  "enable.auto.commit",
                  true,
                  "auto.commit.interval.ms",
                  20)) {
            consumer.subscribe(List.of("orders"));
            while (consuming.get()) {
              consumer.poll(Duration.ofMillis(20)).forEach(record -> consumed.add(record.value()));
            }
          }
        });
  }
}
