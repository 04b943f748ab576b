package dev.embeddedbroker.compat.search;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.StoredRecord;
import dev.embeddedbroker.internal.hooks.Trait;
import dev.embeddedbroker.junit.EmbeddedBroker;
import dev.embeddedbroker.search.internal.schedule.Step;
import dev.embeddedbroker.search.internal.schedule.StepKind;
import dev.embeddedbroker.search.internal.trace.InstanceEvent;
import dev.embeddedbroker.search.internal.trace.RunResult;
import dev.embeddedbroker.search.internal.trace.TracedStep;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URL;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.errors.StreamsUncaughtExceptionHandler.StreamThreadExceptionResponse;
import org.apache.kafka.streams.kstream.Consumed;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the faults do, and what the executor makes of tests that a fault can mislead. */
@EmbeddedBroker(skipIdleTime = true)
class FaultScriptsTest {
  private static final Service.Plan BILLING = new Service.Plan();

  static void bill(Broker broker) {
    Planted.sendOrders(broker, 0, 4);
    try (var app = broker.application(address -> BILLING.start(address, Service::atLeastOnce))) {
      broker.flow("orders", "invoices").assertAtLeastOnce();
    }
  }

  static List<TracedStep> steps(RunResult result, StepKind kind) {
    return result.trace().steps().stream().filter(step -> step.kind() == kind).toList();
  }

  @ParameterizedTest
  @CsvSource({
    "zombie before write:invoices#1, STARTED FROZE STARTED WOKE CRASHED",
    "restart after read:orders#1, STARTED CLOSED STARTED",
    "second-instance before write:invoices#1, STARTED STARTED CLOSED",
    "pause:46s after read:orders#1, STARTED FROZE WOKE",
    "crash before request:JoinGroup#1, STARTED CRASHED STARTED"
  })
  void instancesComeAndGo(String schedule, String events) {
    RunResult result = DirectRuns.passes(DirectRuns.with(schedule, FaultScriptsTest::bill));
    assertThat(result.trace().instances())
        .map(event -> event.kind().name())
        .containsExactly(events.split(" "));
  }

  @ParameterizedTest
  @CsvSource({
    "Fetch, UNKNOWN_LEADER_EPOCH",
    "ListOffsets, OFFSET_NOT_AVAILABLE",
    "InitProducerId, COORDINATOR_LOAD_IN_PROGRESS",
    "OffsetFetch, NOT_COORDINATOR"
  })
  void anyRequestCanGetAnError(String api, String error) {
    RunResult result =
        DirectRuns.passes(
            DirectRuns.with(
                "error:" + error + " before request:" + api + "#1", FaultScriptsTest::bill));
    assertThat(steps(result, StepKind.REQUEST))
        .anyMatch(step -> step.name().equals(api) && step.outcome().equals(error));
  }

  @ParameterizedTest
  @CsvSource({
    "stall:61s before write:invoices#1, 'no answer,'",
    "late before write:invoices#1, 'no answer,'",
    "outage:121s before write:invoices#1, 'no answer,'",
    "too-large before write:invoices#1, 'MESSAGE_TOO_LARGE,'",
    "too-large-and-crash before write:invoices#1, 'MESSAGE_TOO_LARGE,'",
    "denied before write:invoices#1, 'TOPIC_AUTHORIZATION_FAILED,'"
  })
  void soundApplicationWritesAgainAfterAFaultThatOutlastsItsClient(
      String schedule, String outcomes) {
    RunResult result = DirectRuns.passes(DirectRuns.with(schedule, FaultScriptsTest::bill));
    assertThat(steps(result, StepKind.WRITE).stream().map(TracedStep::outcome).distinct())
        .containsExactly(outcomes.split(",", -1));
  }

  @ParameterizedTest
  @CsvSource({"rival", "evict", "restart", "second-instance"})
  void partitionsChangeHandsWhileAWriteIsStuck(String fault) {
    RunResult result =
        DirectRuns.passes(
            DirectRuns.with(
                "stall:6s before write:invoices#1, then " + fault + " before request:Heartbeat#1",
                FaultScriptsTest::bill));
    assertThat(result.trace().faults().get(1).atMillis())
        .isLessThan(result.trace().faults().get(0).atMillis() + 6000);
    assertThat(steps(result, StepKind.JOIN)).anyMatch(join -> join.faultsBefore() == 2);
  }

  @ParameterizedTest
  @CsvSource({"after read:orders#1", "before write:invoices#1"})
  void consumerKeepsItsPlaceAndCommitsWhileItsProducerIsCutOff(String step) {
    Service.Handler doesNotWait =
        (service, orders) -> {
          service.send(orders);
          service.producer.flush();
          service.consumer.commitSync();
        };
    DirectRuns.Body test =
        broker -> {
          Planted.sendOrders(broker, 0, 4);
          try (var app = broker.application(address -> BILLING.start(address, doesNotWait))) {
            broker.flow("orders", "invoices").assertAtLeastOnce();
          }
        };
    RunResult result = DirectRuns.with("cut-off:121s " + step, test);
    assertThat(result.failure().text()).contains("lost");
    assertThat(steps(result, StepKind.JOIN)).hasSize(1);
    DirectRuns.passes(DirectRuns.with("cut-off:121s " + step, FaultScriptsTest::bill));
  }

  @ParameterizedTest
  @CsvSource({"''", "crash before commit:billing#1"})
  void commitThatComesLongAfterTheLastAssertionIsAStep(String schedule) {
    Service.Plan slow =
        new Service.Plan()
            .consumer("enable.auto.commit", true)
            .consumer("auto.commit.interval.ms", 30_000);
    RunResult result =
        DirectRuns.with(
            schedule,
            broker -> {
              Planted.sendOrders(broker, 0, 4);
              try (var app =
                  broker.application(address -> slow.start(address, Service::sendAndWait))) {
                broker.topic("invoices").awaitRecords(4);
              }
            });
    assertThat(steps(DirectRuns.passes(result), StepKind.COMMIT))
        .anyMatch(commit -> !commit.has(Trait.CLOSING));
  }

  @ParameterizedTest
  @CsvSource({"REPLACE_THREAD, STARTED", "SHUTDOWN_CLIENT, STARTED EXITED STARTED"})
  void streamsIsStartedAgainOnlyIfItHasShutDown(
      StreamThreadExceptionResponse response, String events) {
    RunResult result =
        DirectRuns.with(
            "fail before step:price#1",
            broker -> {
              StreamsBuilder builder = new StreamsBuilder();
              builder.stream("orders", Consumed.with(Serdes.String(), Serdes.String()))
                  .peek((key, order) -> broker.step("price"))
                  .to("invoices");
              Planted.sendOrders(broker, 0, 4);
              try (var app =
                  broker.application(
                      address -> {
                        var config = new StreamsConfig(broker.streamsConfig("billing"));
                        var streams = new KafkaStreams(builder.build(), config);
                        streams.setUncaughtExceptionHandler(failure -> response);
                        streams.start();
                        return streams;
                      })) {
                broker.flow("orders", "invoices").assertAtLeastOnce();
              }
            });
    assertThat(DirectRuns.passes(result).trace().instances())
        .map(event -> event.kind().name())
        .containsExactly(events.split(" "));
  }

  @Test
  void lateWriteOfAProducerThatIsNotIdempotentLandsBehindTheNextOne() {
    DirectRuns.passes(
        DirectRuns.with(
            "late before write:invoices#1",
            broker -> {
              var config =
                  Service.merged(broker.clientConfig(), Map.of("enable.idempotence", false));
              try (var producer =
                  new KafkaProducer<>(config, new StringSerializer(), new StringSerializer())) {
                producer.send(new ProducerRecord<>("invoices", "first")).get();
                producer.send(new ProducerRecord<>("invoices", "second")).get();
              }
              assertThat(broker.topic("invoices").records())
                  .map(StoredRecord::valueAsString)
                  .containsExactly("first", "second", "first");
            }));
  }

  @ParameterizedTest
  @CsvSource({"299, 1", "301, 2"})
  void latePollCostsThePartitionsOnlyPastThePollInterval(int seconds, int reads) {
    RunResult result =
        DirectRuns.passes(
            DirectRuns.with(
                "late-poll:" + seconds + "s after read:orders#1", FaultScriptsTest::bill));
    assertThat(steps(result, StepKind.WRITE).get(0).atMillis()).isGreaterThan(seconds * 1000L);
    assertThat(steps(result, StepKind.WRITE).stream().mapToInt(TracedStep::count).sum())
        .isEqualTo(4 * reads);
  }

  @Test
  void slowThreadStandsStillWhileTheOthersGoOn() {
    RunResult result =
        DirectRuns.passes(
            DirectRuns.with("slow-thread:1 after read:orders#1", FaultScriptsTest::bill));
    long struckAt = result.trace().faults().get(0).atMillis();
    assertThat(steps(result, StepKind.WRITE).get(0).atMillis())
        .isGreaterThanOrEqualTo(struckAt + 6000);
    assertThat(steps(result, StepKind.REQUEST))
        .anyMatch(
            step ->
                step.name().equals("Heartbeat")
                    && step.atMillis() > struckAt
                    && step.atMillis() < struckAt + 6000);
  }

  @Test
  void applicationThatGivesUpAsItStartsIsStartedAgain() {
    Service.Plan plan = new Service.Plan().transactional("billing");
    RunResult result =
        DirectRuns.passes(
            DirectRuns.with(
                "outage:121s before request:Metadata#1",
                broker -> {
                  Planted.sendOrders(broker, 0, 4);
                  try (var app =
                      broker.application(address -> plan.start(address, Service::exactlyOnce))) {
                    broker.flow("orders", "invoices").assertExactlyOnce();
                  }
                }));
    assertThat(result.trace().instances())
        .map(event -> event.kind().name())
        .containsExactly("STARTED", "EXITED", "STARTED");
  }

  @ParameterizedTest
  @CsvSource({"stall:6s after read:orders#1, 290", "outage:2s after read:orders#1, 0"})
  void applicationThatExitsIsStartedAgain(String schedule, int secondsThatItHangs) {
    AtomicInteger batches = new AtomicInteger();
    Service.Handler hangsOnce =
        (service, orders) -> {
          if (!orders.isEmpty() && batches.incrementAndGet() == 1) {
            new CountDownLatch(1).await(secondsThatItHangs, TimeUnit.SECONDS);
            service.stop();
          } else {
            service.atLeastOnce(orders);
          }
        };
    DirectRuns.passes(
        DirectRuns.with(
            schedule,
            broker -> {
              Planted.sendOrders(broker, 0, 4);
              try (var app = broker.application(address -> BILLING.start(address, hangsOnce))) {
                broker.flow("orders", "invoices").assertAtLeastOnce();
              }
            }));
  }

  @Test
  void slowRebalanceKeepsTheMemberWaiting() {
    RunResult result =
        DirectRuns.passes(
            DirectRuns.with("slow-rebalance:31s after read:orders#1", FaultScriptsTest::bill));
    assertThat(
            steps(result, StepKind.JOIN).get(1).atMillis()
                - result.trace().faults().get(0).atMillis())
        .isGreaterThan(31_000);
  }

  @Test
  void applicationThatCommitsPastARefusedWriteIsCrashed() {
    Service.Handler doesNotWait =
        (service, orders) -> {
          service.send(orders);
          // Time for the write to go out first.
          new CountDownLatch(1).await(1, TimeUnit.SECONDS);
          service.consumer.commitSync();
        };
    RunResult result =
        DirectRuns.with(
            "too-large-and-crash before write:invoices#1",
            broker -> {
              Planted.sendOrders(broker, 0, 4);
              try (var app = broker.application(address -> BILLING.start(address, doesNotWait))) {
                broker.flow("orders", "invoices").assertAtLeastOnce();
              }
            });
    assertThat(result.failure().text()).contains("lost");
    assertThat(result.trace().instances()).map(event -> event.kind().name()).contains("CRASHED");
  }

  @Test
  void addedPartitionIsReadOnceTheGroupHasHeardOfIt() {
    DirectRuns.passes(
        DirectRuns.with(
            "add-partition after read:orders#1",
            broker -> {
              Planted.sendOrders(broker, 0, 1);
              try (var app =
                  broker.application(address -> BILLING.start(address, Service::atLeastOnce))) {
                broker.topic("invoices").awaitRecords(1);
                assertThat(broker.group("billing").members().get(0).assignment()).hasSize(3);
              }
            }));
  }

  @Test
  void testThatCallsTheProducerOfACrashedInstanceIsFreedAndNotBlamed() {
    RunResult result =
        DirectRuns.with(
            "crash after write:invoices#1",
            broker -> {
              List<Service> instances = new CopyOnWriteArrayList<>();
              try (var app =
                  broker.application(
                      address -> {
                        instances.add(BILLING.start(address, Service::atLeastOnce));
                        return instances.get(instances.size() - 1);
                      })) {
                instances.get(0).producer.send(new ProducerRecord<>("invoices", "bill")).get();
              }
            });
    assertThat(result.ending()).isEqualTo(RunResult.Ending.IMPOSSIBLE);
    assertThat(result.remark()).contains("Have it call the newest instance");
  }

  @Test
  void twoInstancesShareTheWorkAndTheTraceSaysWhichTookEachStep() {
    RunResult result =
        DirectRuns.make(
            DirectRuns.request("crash after write:invoices#1", 2, List.of()),
            broker -> {
              try (var app =
                  broker.application(address -> BILLING.start(address, Service::atLeastOnce))) {
                broker.group("billing").awaitStable(2);
                Planted.sendOrders(broker, 0, 6);
                broker.flow("orders", "invoices").assertAtLeastOnce();
                broker.group("billing").awaitStable(2);
              }
            });
    DirectRuns.passes(result);
    assertThat(steps(result, StepKind.JOIN)).map(TracedStep::instance).contains(1, 2, 3);
    assertThat(steps(result, StepKind.READ)).map(TracedStep::instance).contains(1, 2);
  }

  @Test
  void crashAtAMarkedStepRunsNoFurtherCodeAndTheTraceHasTheStack() {
    List<String> charges = new CopyOnWriteArrayList<>();
    RunResult result = DirectRuns.passes(charging("crash before step:payment#1", charges));
    assertThat(charges).containsExactly("asked", "asked", "charged");
    assertThat(result.trace().faults().get(0).stacks().get("billing").toString())
        .contains(FaultScriptsTest.class.getName())
        .doesNotContain("internal");
  }

  @Test
  void markedStepCanFail() {
    List<String> charges = new CopyOnWriteArrayList<>();
    RunResult result = DirectRuns.passes(charging("fail before step:payment#1", charges));
    assertThat(charges).containsExactly("asked", "asked", "charged");
    assertThat(steps(result, StepKind.MARKED))
        .map(TracedStep::outcome)
        .containsExactly("failed", "");
  }

  private static RunResult charging(String schedule, List<String> charges) {
    return DirectRuns.with(
        schedule,
        broker -> {
          Service.Handler handler =
              (service, orders) -> {
                if (!orders.isEmpty()) {
                  charges.add("asked");
                  broker.step("payment");
                  charges.add("charged");
                }
                service.atLeastOnce(orders);
              };
          Planted.sendOrders(broker, 0, 1);
          try (var app = broker.application(address -> BILLING.start(address, handler))) {
            broker.flow("orders", "invoices").assertAtLeastOnce();
          }
        });
  }

  @Test
  void applicationThatStopsAtAnErrorThatDoesNotHealIsStartedAgain() {
    Service.Plan stopping = new Service.Plan().onFailure(Service::stop);
    RunResult result =
        DirectRuns.with(
            "fail before step:payment#1",
            broker -> {
              Service.Handler handler =
                  (service, orders) -> {
                    orders.forEach(order -> broker.step("payment"));
                    service.atLeastOnce(orders);
                  };
              Planted.sendOrders(broker, 0, 1);
              try (var app = broker.application(address -> stopping.start(address, handler))) {
                broker.flow("orders", "invoices").assertAtLeastOnce();
              }
            });
    assertThat(DirectRuns.passes(result).trace().instances())
        .map(InstanceEvent::kind)
        .contains(InstanceEvent.Kind.EXITED);
  }

  @Test
  void registryIsOutOfReachForAWhile() {
    List<Integer> statuses = new CopyOnWriteArrayList<>();
    RunResult result =
        DirectRuns.make(
            DirectRuns.request("registry-outage:6s after read:orders#1", 1, List.of()),
            Broker.builder().schemaRegistry(),
            broker -> {
              URL subjects = URI.create(broker.schemaRegistry().url() + "/subjects").toURL();
              Service.Handler handler =
                  (service, orders) -> {
                    if (!orders.isEmpty()) {
                      await().until(() -> isAnswered(subjects, statuses));
                    }
                    service.atLeastOnce(orders);
                  };
              Planted.sendOrders(broker, 0, 1);
              try (var app = broker.application(address -> BILLING.start(address, handler))) {
                broker.flow("orders", "invoices").assertAtLeastOnce();
              }
            });
    DirectRuns.passes(result);
    assertThat(statuses).startsWith(503).endsWith(200);
  }

  private static boolean isAnswered(URL url, List<Integer> statuses) throws IOException {
    int status = ((HttpURLConnection) url.openConnection()).getResponseCode();
    statuses.add(status);
    return status == 200;
  }

  @Test
  void testWhoseOwnWaitEndsDuringAFaultIsNotBlamedOnIt() {
    RunResult result =
        DirectRuns.with(
            "stall:29s after read:orders#1",
            broker -> {
              Planted.sendOrders(broker, 0, 1);
              CountDownLatch billed = new CountDownLatch(1);
              Service.Handler handler =
                  (service, orders) -> {
                    service.atLeastOnce(orders);
                    orders.forEach(order -> billed.countDown());
                  };
              try (var app = broker.application(address -> BILLING.start(address, handler))) {
                assertThat(billed.await(10, TimeUnit.SECONDS)).isTrue();
              }
            });
    assertThat(result.ending()).isEqualTo(RunResult.Ending.GAVE_UP_EARLY);
  }

  @Test
  void replaySaysWhereItLeftTheRecordedOrder() {
    List<Step> order = List.of(Step.parse("step:second#1"), Step.parse("step:first#1"));
    RunResult diverged =
        DirectRuns.make(DirectRuns.request("", 1, order), broker -> broker.step("first"));
    assertThat(diverged.remark()).contains("step:second#1 was next, but step:first came first");
  }
}
