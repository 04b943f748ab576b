package dev.embeddedbroker.compat.search;

import static org.assertj.core.api.Assertions.assertThat;

import dev.embeddedbroker.Api;
import dev.embeddedbroker.NewRecord;
import dev.embeddedbroker.StoredRecord;
import dev.embeddedbroker.internal.hooks.RecordRef;
import dev.embeddedbroker.junit.EmbeddedBroker;
import dev.embeddedbroker.search.internal.schedule.StepKind;
import dev.embeddedbroker.search.internal.trace.RunResult;
import dev.embeddedbroker.search.internal.trace.Trace;
import dev.embeddedbroker.search.internal.trace.TracedStep;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The faults that decide when an application gets its input. */
@EmbeddedBroker(skipIdleTime = true)
class InputFaultsTest {
  private static final String HOLD_BACK = "hold-back before request:Fetch#1";
  private static final String WARM_UP = "warm-up before request:Fetch#1";
  private static final Service.Plan BILLING = new Service.Plan();

  private static DirectRuns.Body bills(int orders, Service.Plan plan) {
    return broker -> {
      Planted.sendOrders(broker, 0, orders);
      try (var app = broker.application(address -> plan.start(address, Service::atLeastOnce))) {
        broker.flow("orders", "invoices").assertAtLeastOnce();
      }
    };
  }

  private static List<TracedStep> reads(RunResult result) {
    return DirectRuns.passes(result).trace().steps().stream()
        .filter(step -> step.kind() == StepKind.READ)
        .toList();
  }

  private static long recordsReadBefore(long millis, RunResult result) {
    return reads(result).stream()
        .filter(read -> read.atMillis() < millis)
        .flatMap(read -> read.records().stream())
        .distinct()
        .count();
  }

  @Test
  void trickleDeliversOneBatchAtATime() {
    assertThat(reads(DirectRuns.with("trickle before request:Fetch#1", bills(4, BILLING))))
        .map(TracedStep::count)
        .containsExactly(1, 1, 1, 1);
  }

  @Test
  void furtherFaultReleasesWhatATrickleHeldBack() {
    String schedule = "trickle before request:Fetch#1, then stall:1s after read:orders#1";
    assertThat(reads(DirectRuns.with(schedule, bills(4, BILLING))))
        .map(TracedStep::count)
        .startsWith(1)
        .anyMatch(count -> count > 1);
  }

  @Test
  void laterHalfComesOnceTheApplicationHasFinishedTheFirst() {
    RunResult result = DirectRuns.with(HOLD_BACK, bills(9, BILLING));
    long struckAt = result.trace().faults().get(0).atMillis();
    assertThat(recordsReadBefore(struckAt + 6000, result)).isEqualTo(5);
  }

  @Test
  void inputIsCutInTheOrderInWhichItWasSent() {
    DirectRuns.passes(
        DirectRuns.with(
            HOLD_BACK,
            broker -> {
              for (int number = 0; number < 4; number++) {
                broker
                    .topic("orders")
                    .send(NewRecord.of("order-" + number, "tea").withPartition(1 - number / 2));
              }
              try (var app =
                  broker.application(address -> BILLING.start(address, Service::atLeastOnce))) {
                List<StoredRecord> invoices = broker.topic("invoices").awaitRecords(4);
                assertThat(invoices)
                    .map(StoredRecord::keyAsString)
                    .containsExactly("order-0", "order-1", "order-2", "order-3");
              }
            }));
  }

  @Test
  void someOfItComesDuringAFurtherFaultAndTheRestOnceThatHasHealed() {
    RunResult result =
        DirectRuns.with(
            HOLD_BACK + ", then slow-rebalance:31s before commit:billing#1", bills(8, BILLING));
    long healedAt = result.trace().faults().get(1).healedAtMillis();
    assertThat(recordsReadBefore(healedAt, result)).isBetween(5L, 6L);
  }

  @Test
  void inputThatIsSentWhileItIsHeldBackIsCutToo() {
    RunResult result =
        DirectRuns.with(
            HOLD_BACK,
            broker -> {
              try (var app =
                  broker.application(address -> BILLING.start(address, Service::atLeastOnce))) {
                // Our own waits would be held until the input is released.
                while (broker.requests().stream().noneMatch(each -> each.api() == Api.FETCH)) {
                  new CountDownLatch(1).await(100, TimeUnit.MILLISECONDS);
                }
                Planted.sendOrders(broker, 0, 4);
                broker.flow("orders", "invoices").assertAtLeastOnce();
              }
            });
    long struckAt = result.trace().faults().get(0).atMillis();
    assertThat(recordsReadBefore(struckAt + 6000, result)).isEqualTo(2);
  }

  @ParameterizedTest
  @CsvSource({"9, '3 3 3'", "4, '1 2 1'", "2, '1 1'", "1, '1'"})
  void warmUpCutsTheInputInThree(int orders, String fetches) {
    assertThat(reads(DirectRuns.with(WARM_UP, bills(orders, BILLING))))
        .map(read -> String.valueOf(read.count()))
        .containsExactly(fetches.split(" "));
  }

  @Test
  void stepsCountOnlyFromTheEndOfAWarmUp() {
    RunResult result =
        DirectRuns.passes(
            DirectRuns.with(WARM_UP + ", then crash before write:invoices#1", bills(9, BILLING)));
    Trace trace = result.trace();
    assertThat(trace.steps().subList(0, trace.faults().get(1).stepIndex()))
        .filteredOn(step -> step.kind() == StepKind.COMMIT)
        .map(TracedStep::count)
        .containsExactly(3);
    assertThat(recordsReadBefore(trace.faults().get(1).healedAtMillis(), result)).isLessThan(9);

    assertThat(DirectRuns.with(WARM_UP, bills(9, BILLING)).trace().sinceLastFault())
        .filteredOn(step -> step.kind() == StepKind.READ)
        .hasSize(2);
  }

  @Test
  void seekToAStaleOffsetShowsOnlyAfterAWarmUp() {
    Service.Plan rewindsTooFar =
        new Service.Plan()
            .onFailure(service -> service.consumer.seekToBeginning(service.consumer.assignment()));
    DirectRuns.Body test =
        broker -> {
          Planted.sendOrders(broker, 0, 6);
          try (var app =
              broker.application(address -> rewindsTooFar.start(address, Service::atLeastOnce))) {
            broker.flow("orders", "invoices").assertExactlyOnce();
          }
        };
    String fault = ", then denied before write:invoices#1";
    DirectRuns.passes(DirectRuns.with(HOLD_BACK + fault, test));
    assertThat(DirectRuns.with(WARM_UP + fault, test).failure().text())
        .contains("2 records were repeated");
  }

  @Test
  void consumerThatStaysPausedAfterAFailedCommitShowsOnlyWithLaterInput() {
    Service.Plan pausing =
        new Service.Plan()
            .onFailure(service -> service.consumer.pause(service.consumer.assignment()));
    String fault = "denied before commit:billing#1";
    DirectRuns.passes(DirectRuns.with(fault, bills(4, pausing)));
    assertThat(DirectRuns.with(HOLD_BACK + ", then " + fault, bills(4, pausing)).failed()).isTrue();
  }

  @Test
  void stateThatARestartLosesShowsOnlyWithLaterInput() {
    DirectRuns.Body counts =
        broker -> {
          AtomicInteger highest = new AtomicInteger();
          Planted.sendOrders(broker, 0, 4);
          try (var app =
              broker.application(
                  address -> {
                    AtomicInteger count = new AtomicInteger();
                    return BILLING.start(
                        address,
                        (service, orders) -> {
                          highest.accumulateAndGet(count.addAndGet(orders.count()), Math::max);
                          service.atLeastOnce(orders);
                        });
                  })) {
            broker.awaitIdle();
            assertThat(highest).hasValue(4);
          }
        };
    String fault = "crash after commit:billing#1";
    DirectRuns.passes(DirectRuns.with(fault, counts));
    assertThat(DirectRuns.with(HOLD_BACK + ", then " + fault, counts).failure().text())
        .contains("AtomicInteger(2)");
  }

  private static DirectRuns.Body billsInThreeRounds(Service.Plan plan) {
    return broker -> {
      try (var app = broker.application(address -> plan.start(address, Service::atLeastOnce))) {
        broker.group("billing").awaitStable(1);
        for (int from = 0; from < 12; from += 4) {
          Planted.sendOrders(broker, from, from + 4);
          broker.flow("orders", "invoices").assertAtLeastOnce();
        }
      }
    };
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"crash", "restart", "second-instance", "evict", "rival", "slow-rebalance:6s"})
  void soundApplicationSurvivesAFaultDuringARoundOfInput(String fault) {
    RunResult result =
        DirectRuns.passes(
            DirectRuns.with(fault + " before send:orders#2", billsInThreeRounds(BILLING)));
    assertThat(result.trace().steps())
        .filteredOn(step -> step.kind() == StepKind.SEND)
        .map(TracedStep::faultsBefore)
        .containsExactly(0, 0, 1);
  }

  @Test
  void secondInstanceGetsItsShareOfOneRoundAndOfNoOther() {
    RunResult result =
        DirectRuns.with("second-instance before send:orders#2", billsInThreeRounds(BILLING));
    assertThat(reads(result))
        .filteredOn(read -> read.instance() == 2)
        .flatMap(TracedStep::records)
        .map(RecordRef::key)
        .isNotEmpty()
        .isSubsetOf("order-4", "order-5", "order-6", "order-7");
  }

  @ParameterizedTest
  @ValueSource(strings = {"crash", "restart"})
  void consumerWithNoCommitSkipsWhatIsSentWhileItIsDown(String fault) {
    Service.Plan latest = new Service.Plan().consumer("auto.offset.reset", "latest");
    RunResult result = DirectRuns.with(fault + " before send:orders#1", billsInThreeRounds(latest));
    assertThat(result.failure().text()).contains("4 records", "began past them");
  }
}
