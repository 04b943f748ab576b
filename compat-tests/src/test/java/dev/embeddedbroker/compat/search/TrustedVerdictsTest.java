package dev.embeddedbroker.compat.search;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.junit.EmbeddedBroker;
import dev.embeddedbroker.search.internal.schedule.Strike;
import dev.embeddedbroker.search.internal.trace.RunResult;
import dev.embeddedbroker.search.internal.verdict.Verdict;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Cases in which a verdict depends on what the broker and the executor do, with real clients. */
@EmbeddedBroker(skipIdleTime = true)
class TrustedVerdictsTest {
  private static Service billing(Map<String, Object> address) {
    return new Service.Plan().start(address, Service::atLeastOnce);
  }

  @Test
  void applicationThatCannotStartAgainIsAFinding(@TempDir Path folder) {
    Verdict verdict =
        DirectRuns.verdict(
            "",
            1,
            broker -> {
              Path lock = Files.createTempDirectory(folder, "run").resolve("lock");
              Planted.sendOrders(broker, 0, 1);
              try (var app = broker.application(address -> locked(lock, address))) {
                broker.topic("invoices").awaitRecords(1);
              }
            });
    assertThat(verdict.text())
        .contains("could not start again", "FileAlreadyExistsException")
        .endsWith("REPLAY crash after write:invoices#1");
  }

  private static AutoCloseable locked(Path lock, Map<String, Object> address) {
    try {
      Files.createFile(lock);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    Service service = billing(address);
    return () -> {
      service.close();
      Files.delete(lock);
    };
  }

  /** Keeps in memory what its predecessor would have had to store. */
  private record Ledger(Service service, Set<String> billed) implements AutoCloseable {
    void requireBilled(String key) {
      if (!billed.contains(key)) {
        throw new IllegalStateException("No bill for " + key);
      }
    }

    @Override
    public void close() throws InterruptedException {
      service.close();
    }
  }

  @Test
  void successorThatThrowsFromTheApplicationsOwnClassIsAFailure() {
    RunResult result =
        DirectRuns.with(
            "crash after commit:billing#1",
            broker -> {
              AtomicReference<Ledger> newest = new AtomicReference<>();
              Planted.sendOrders(broker, 0, 1);
              try (var app =
                  broker.application(address -> newest.updateAndGet(old -> ledger(address)))) {
                broker.flow("orders", "invoices").assertAtLeastOnce();
                newest.get().requireBilled("order-0");
              }
            });
    assertThat(result.ending()).isEqualTo(RunResult.Ending.FAILED);
    assertThat(result.failure().text()).contains("No bill for order-0");
  }

  private static Ledger ledger(Map<String, Object> address) {
    Set<String> billed = ConcurrentHashMap.newKeySet();
    return new Ledger(
        new Service.Plan()
            .start(
                address,
                (service, orders) -> {
                  orders.forEach(order -> billed.add(order.key()));
                  service.atLeastOnce(orders);
                }),
        billed);
  }

  @Test
  void crashBeforeTheFirstCommitLosesRecordsAtTheLatestOffsetAndTheFindingSaysSo() {
    Service.Plan plan = new Service.Plan().consumer("auto.offset.reset", "latest");
    Verdict verdict =
        DirectRuns.verdict(
            "crash after read:orders#1",
            1,
            broker -> {
              try (var app =
                  broker.application(address -> plan.start(address, Service::atLeastOnce))) {
                broker.group("billing").awaitStable(1);
                Planted.sendOrders(broker, 0, 1);
                assertThat(broker.topic("invoices").records()).hasSize(1);
              }
            });
    assertThat(verdict.text())
        .contains(
            "had no commit", "auto.offset.reset=latest", "auto.offset.reset=earliest", "REPLAY");
  }

  @Test
  void shareConsumerThatAcknowledgesFirstLosesARecordAndItsSoundTwinDoesNot() {
    String schedule = "crash after commit:billing#1";
    assertThat(
            DirectRuns.with(
                schedule, broker -> assertThat(ShareService.bill(broker, true)).hasSize(1)))
        .matches(RunResult::failed)
        .matches(RunResult::allStruck);
    Verdict sound =
        DirectRuns.verdict(
            "", 1, broker -> assertThat(ShareService.bill(broker, false)).hasSize(1));
    assertThat(sound.text()).contains("No failure", "(crash 1)");
    assertThat(sound.coverage().possible()).map(Strike::kind).contains("crash after read");
  }

  @Test
  void harmlessRepeatBesideADoubleChargeIsNotNamed() {
    Verdict verdict =
        DirectRuns.verdict(
            "crash after write:invoices#1",
            1,
            broker -> {
              List<String> charges = new CopyOnWriteArrayList<>();
              Service.Handler handler =
                  (service, orders) -> {
                    orders.forEach(order -> charges.add(order.key()));
                    service.atLeastOnce(orders);
                  };
              Planted.sendOrders(broker, 0, 1);
              try (var app =
                  broker.application(address -> new Service.Plan().start(address, handler))) {
                broker.flow("orders", "invoices").assertAtLeastOnce();
                assertThat(charges).doesNotHaveDuplicates();
              }
            });
    assertThat(verdict.text())
        .contains("Delivered more than once: orders-")
        .doesNotContain("In \"invoices\"", "is in \"invoices\"", "lost");
  }

  @Test
  void groupWhoseIdIsNewInEachRunIsStruck() {
    DirectRuns.passes(
        DirectRuns.with(
            "disconnect after commit:billing-{any}#1",
            broker -> {
              Service.Plan plan =
                  new Service.Plan().consumer("group.id", "billing-" + UUID.randomUUID());
              Planted.sendOrders(broker, 0, 1);
              try (var app =
                  broker.application(address -> plan.start(address, Service::atLeastOnce))) {
                broker.flow("orders", "invoices").assertAtLeastOnce();
              }
            }));
  }

  @ParameterizedTest
  @ValueSource(strings = {"NOT_LEADER_OR_FOLLOWER", "NOT_ENOUGH_REPLICAS"})
  void refusedFirstBatchTakesThoseBehindItAlong(String error) {
    RunResult result =
        DirectRuns.passes(
            DirectRuns.with(
                "error:" + error + " before write:invoices#1",
                broker -> {
                  sendSixtyKilobytes(broker, Duration.ofSeconds(30));
                  assertThat(broker.topic("invoices").records()).hasSize(60);
                }));
    assertThat(result.trace().steps()).noneMatch(step -> step.outcome().contains("OUT_OF_ORDER"));
  }

  @Test
  void kafkasOwnBugWithAFirstBatchComesWhenAskedForByName() {
    RunResult result =
        DirectRuns.with(
            "late-leader before write:invoices#1",
            broker -> {
              try (var producer = producer(broker.clientConfig())) {
                sendSixtyKilobytes(producer);
                await()
                    .until(
                        () ->
                            broker.requests().stream()
                                .anyMatch(
                                    each ->
                                        each.errors()
                                            .contains(ErrorCode.OUT_OF_ORDER_SEQUENCE_NUMBER)));
                producer.close(Duration.ZERO);
              }
            });
    DirectRuns.passes(result);
  }

  private static void sendSixtyKilobytes(Broker broker, Duration patience) {
    var producer = producer(broker.clientConfig());
    sendSixtyKilobytes(producer);
    producer.close(patience);
  }

  private static void sendSixtyKilobytes(KafkaProducer<String, String> producer) {
    for (int count = 0; count < 60; count++) {
      producer.send(new ProducerRecord<>("invoices", "x".repeat(1024)));
    }
  }

  private static KafkaProducer<String, String> producer(Map<String, Object> config) {
    return new KafkaProducer<>(config, new StringSerializer(), new StringSerializer());
  }

  @Test
  void crashKeepsAnOpenTransactionUntilItsSuccessorHasHadItsTurn() {
    List<String> seenBySuccessor = new CopyOnWriteArrayList<>();
    AtomicInteger starts = new AtomicInteger();
    DirectRuns.passes(
        DirectRuns.with(
            "crash before end-transaction#1",
            broker -> {
              try (var app =
                  broker.application(
                      address -> {
                        if (starts.incrementAndGet() == 1) {
                          return commitOne(address);
                        }
                        try (Admin admin = Admin.create(address)) {
                          seenBySuccessor.add(stateOfTheTransaction(admin));
                        }
                        return () -> {};
                      })) {
                assertThat(broker.topic("invoices").records()).isEmpty();
                try (Admin admin = Admin.create(broker.clientConfig())) {
                  assertThat(stateOfTheTransaction(admin)).isEqualTo("CompleteAbort");
                }
              }
            }));
    assertThat(seenBySuccessor).containsExactly("Ongoing");
  }

  private static AutoCloseable commitOne(Map<String, Object> address) {
    var producer = producer(Service.merged(address, Map.of("transactional.id", "sink")));
    producer.initTransactions();
    producer.beginTransaction();
    producer.send(new ProducerRecord<>("invoices", "bill"));
    producer.commitTransaction();
    return producer;
  }

  private static String stateOfTheTransaction(Admin admin) {
    var description = admin.describeTransactions(List.of("sink")).description("sink");
    return description.toCompletionStage().toCompletableFuture().join().state().toString();
  }
}
