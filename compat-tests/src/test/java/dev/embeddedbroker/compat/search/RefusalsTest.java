package dev.embeddedbroker.compat.search;

import static org.assertj.core.api.Assertions.assertThat;

import dev.embeddedbroker.junit.EmbeddedBroker;
import dev.embeddedbroker.search.internal.schedule.StepKind;
import dev.embeddedbroker.search.internal.trace.RunResult;
import dev.embeddedbroker.search.internal.trace.TracedStep;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.TimeoutException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The faults that a client cannot retry its way out of. */
@EmbeddedBroker(skipIdleTime = true)
class RefusalsTest {
  @ParameterizedTest
  @CsvSource({
    "request:Fetch#1, REQUEST, TOPIC_AUTHORIZATION_FAILED",
    "commit:billing#1, COMMIT, GROUP_AUTHORIZATION_FAILED"
  })
  void fetchOrCommitIsDeniedOnce(String step, StepKind kind, String error) {
    RunResult result =
        DirectRuns.passes(DirectRuns.with("denied before " + step, FaultScriptsTest::bill));
    assertThat(FaultScriptsTest.steps(result, kind))
        .map(TracedStep::outcome)
        .containsOnlyOnce(error);
  }

  @ParameterizedTest
  @ValueSource(strings = {"commit:billing#1", "request:OffsetFetch#1", "request:ListOffsets#1"})
  void blockingCallTimesOutWhileItsApiIsUnavailableAndNotAfterAStall(String step) {
    assertThat(failuresAfter("unavailable:61s before " + step))
        .singleElement()
        .isInstanceOf(TimeoutException.class);
    assertThat(failuresAfter("stall:61s before " + step))
        .noneMatch(TimeoutException.class::isInstance);
  }

  private static List<KafkaException> failuresAfter(String schedule) {
    List<KafkaException> failures = new CopyOnWriteArrayList<>();
    Consumer<Runnable> noting =
        call -> {
          try {
            call.run();
          } catch (KafkaException failed) {
            failures.add(failed);
          }
        };
    Service.Plan plan =
        new Service.Plan()
            .onAssigned(
                (service, partitions) ->
                    noting.accept(() -> partitions.forEach(service.consumer::position)));
    Service.Handler handler =
        (service, orders) -> {
          if (!orders.isEmpty()) {
            service.sendAndWait(orders);
            noting.accept(service.consumer::commitSync);
          }
        };
    DirectRuns.passes(
        DirectRuns.with(
            schedule,
            broker -> {
              Planted.sendOrders(broker, 0, 4);
              try (var app = broker.application(address -> plan.start(address, handler))) {
                broker.topic("invoices").awaitRecords(4);
              }
            }));
    return failures;
  }
}
