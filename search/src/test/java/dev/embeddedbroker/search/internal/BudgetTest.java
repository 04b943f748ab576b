package dev.embeddedbroker.search.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.embeddedbroker.search.internal.schedule.FaultType;
import dev.embeddedbroker.search.internal.schedule.Schedule;
import dev.embeddedbroker.search.internal.schedule.Strike;
import dev.embeddedbroker.search.internal.verdict.Settings;
import dev.embeddedbroker.search.internal.verdict.Verdict;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BudgetTest {
  private static final String PERHAPS_HELD = "((hold-back|warm-up) [^,]*, then )?";

  private final Model model = new Model();

  @Test
  void defaultBudgetTriesEachKindOfFaultHoweverSlowTheMachine() {
    model.millisOfARun = 8000;
    Verdict verdict = model.search();
    assertThat(verdict.coverage().kindsNeverTried()).isEmpty();
    assertThat(model.tried())
        .filteredOn(each -> !each.contains("then"))
        .hasSameSizeAs(
            verdict.coverage().possible().stream().map(Strike::kind).distinct().toList());
    assertThat(verdict.text()).startsWith("No failure");
  }

  @Test
  void budgetOfTheUserIsKeptAndTheSummaryBeginsWithWhatWasNeverTried() {
    model.millisOfARun = 1000;
    Verdict verdict = model.set("seconds", "8").search();
    assertThat(model.now).isEqualTo(8000);
    assertThat(verdict.passed()).isTrue();
    assertThat(verdict.text()).startsWith("Never tried: ");
  }

  @Test
  void noLimitOfRunsEndsASearchThatHasTime() {
    model.millisOfARun = 40;
    assertThat(model.search().kind()).isEqualTo(Verdict.Kind.BUDGET_SPENT);
    assertThat(model.tried())
        .hasSize(998)
        .doesNotHaveDuplicates()
        .anyMatch(each -> each.contains("then"));
  }

  @Test
  void everyKindIsTriedAmongManyTopicsAndRecords() {
    model.topics = 50;
    model.batches = 500;
    model.millisOfARun = 8000;
    assertThat(model.search().coverage().kindsNeverTried()).isEmpty();

    Model small = new Model();
    small.millisOfARun = 8000;
    small.search();
    assertThat(model.tried()).hasSameSizeAs(small.tried());
  }

  @Test
  void defaultBudgetTakesPartitionsAwayAsARetryTopicIsRead() {
    model.readsAfterAFault = "retries";
    model.search();
    for (String fault : List.of("rival", "evict", "slow-rebalance:6s", "restart")) {
      assertThat(model.tried())
          .anyMatch(each -> each.endsWith(", then " + fault + " after read:retries#1"));
    }
  }

  @Test
  void defaultBudgetReachesSequencesWhenTheKindsHaveUsedUpItsTime() {
    model.millisOfARun = 250;
    model.search();
    assertThat(model.tried()).hasSize(400);

    Model slower = new Model();
    slower.millisOfARun = 500;
    slower.search();
    // Three kinds come last, and one of them also with late input.
    assertThat(slower.now).isEqualTo(122_000);
  }

  @Test
  void defaultBudgetGivesASlowApplicationUpToFourMinutesForAHundredSequences() {
    model.millisOfARun = 1000;
    model.search();
    assertThat(model.tried()).filteredOn(each -> each.contains("then")).hasSize(101);

    Model slower = new Model();
    slower.millisOfARun = 2000;
    slower.search();
    assertThat(slower.now).isEqualTo(248_000);
  }

  @Test
  void defaultBudgetLandsEachRebalanceInTheRecoveryFromEachAndInArrivingInput() {
    model.search();
    List<String> rebalances = List.of("rival", "evict", "slow-rebalance");
    for (String second : rebalances) {
      assertThat(model.tried())
          .anyMatch(each -> each.matches("trickle [^,]*, then " + second + ".*"));
      for (String first : rebalances) {
        assertThat(model.tried())
            .anyMatch(
                each -> each.matches(PERHAPS_HELD + first + "[^,]*, then " + second + "[^,]*#1"));
      }
    }
  }

  @Test
  void defaultBudgetFailsACommitAndAJoinInTheRecoveryFromARebalance() {
    model.search();
    for (String step : List.of("commit", "join")) {
      assertThat(model.tried())
          .anyMatch(
              each ->
                  each.matches(
                      PERHAPS_HELD
                          + "(rival|evict|slow-reb)[^,]*, then error:\\w+ before "
                          + step
                          + ":billing#1"));
    }
  }

  @Test
  void defaultBudgetFailsTheStepOfEachRecord() {
    model.marksAStep = true;
    model.batches = 8;
    model.search();
    assertThat(model.tried())
        .filteredOn(each -> each.matches("fail before step:price#\\d"))
        .hasSize(8);
  }

  @Test
  void faultThatMeetsABugOfOlderClientsComesLast() {
    model.millisOfARun = 1000;
    model.search();
    assertThat(model.tried())
        .filteredOn(each -> each.contains("too-large-and-crash"))
        .containsExactly(model.tried().get(model.tried().size() - 1));
  }

  @Test
  void crashIsAimedAtACommitThatWentTooFarButNotAtTheBugOfOlderClients() {
    model.commitsTooSoon =
        request ->
            Model.has(request, "denied before write")
                || Model.has(request, "too-large before write");
    model.search();
    assertThat(model.tried())
        .anyMatch(
            each -> each.matches("denied before write[^,]*, then crash after commit:billing#[45]"))
        .noneMatch(each -> each.matches("too-large [^,]*, then crash after commit:billing#[45]"));
  }

  @Test
  void partitionIsAddedOnlyAfterTheLastRecordAndNeverToABrokerThatIsUsedAgain() {
    model.millisOfARun = 1000;
    model.search();
    assertThat(model.tried())
        .filteredOn(each -> each.contains("add-partition"))
        .containsExactly("add-partition after read:orders#3");

    Model reused = new Model();
    reused.reusesTheBroker = true;
    reused.search();
    assertThat(reused.tried()).noneMatch(each -> each.contains("add-partition"));
  }

  @Test
  void defaultBudgetLetsInputFollowEachFamilyOfFaults() {
    List<Strike> possible = model.search().coverage().possible();
    assertThat(model.requests)
        .map(request -> request.schedule().strikes())
        .filteredOn(strikes -> strikes.size() == 2 && strikes.get(0).type() == FaultType.WARM_UP)
        .map(strikes -> strikes.get(1).family())
        .containsAll(
            possible.stream()
                .filter(each -> !each.type().spreadsInput())
                .filter(each -> each.type() != FaultType.ADD_PARTITION)
                .filter(each -> each.type() != FaultType.TOO_LARGE_AND_CRASH)
                .map(Strike::family)
                .toList());
  }

  @Test
  void defaultBudgetTakesPartitionsAwayFromUnfinishedWorkAndCrashesAfterTheNextCommit() {
    model.marksAStep = true;
    model.search();
    for (String first : List.of("fail", "stall")) {
      for (String second : List.of("rival", "evict", "restart")) {
        assertThat(model.tried())
            .anyMatch(
                each ->
                    each.matches(
                        ".*%s[^,]*, then %s before request:Heartbeat#1".formatted(first, second)));
      }
    }
    for (String first : List.of("fail", "rival")) {
      assertThat(model.tried())
          .anyMatch(
              each -> each.matches(".*" + first + "[^,]*, then crash after commit:billing#1"));
    }
  }

  @Test
  void stepThatOnlyAFaultBringsAboutIsStruckToo() {
    model.writesAfterAFault = "dead-letters";
    model.failure =
        request ->
            Optional.of("lost")
                .filter(any -> request.schedule().toString().contains("crash before write:dead-"));
    assertThat(model.set("runs", "600").set("seconds", "600").search().finding().schedule().size())
        .isEqualTo(2);
  }

  @Test
  void firstLongLatePollOutlastsEveryTimeOut() {
    model.timeoutsMillis = Set.of(45_000, 300_000);
    model.millisOfARun = 8000;
    model.search();
    assertThat(model.tried()).contains("late-poll:301s after read:orders#1");
  }

  @Test
  void findingIsOfAnEverydayFaultIfASevereOneFailsTheTestToo() {
    List<String> kinds =
        List.of("denied before write", "long outage before write", "crash after join");
    model.failure = request -> kinds.stream().filter(kind -> Model.has(request, kind)).findFirst();
    assertThat(model.search().finding().schedule()).hasToString("crash after join:billing#1");
  }

  @Test
  void faultsInARowDoNotOutlastTheRetriesOfAnApplicationThatMayNotStop() {
    model.settings = Settings.declared(600, 600, List.of("crash"), "", 1);
    model.search();
    assertThat(model.requests)
        .map(request -> request.schedule().strikes())
        .anyMatch(strikes -> strikes.stream().filter(each -> each.seconds() > 0).count() > 1)
        .allMatch(strikes -> strikes.stream().mapToInt(Strike::seconds).sum() <= 31);
  }

  @Test
  void seedDecidesTheChoices() {
    Function<String, List<String>> triedWith =
        seed -> {
          Model seeded = new Model().set("seed", seed).set("runs", "150");
          seeded.search();
          return seeded.tried();
        };
    assertThat(triedWith.apply("7"))
        .isEqualTo(triedWith.apply("7"))
        .isNotEqualTo(triedWith.apply("8"));
  }

  @Test
  void nextSearchTriesEachKindAgainAndThenGoesOnWhereTheLastStopped() {
    int kinds =
        (int) model.search().coverage().possible().stream().map(Strike::kind).distinct().count();
    Model next = new Model();
    next.memory = model.memory;
    next.search();
    // Three kinds come last.
    assertThat(next.tried().subList(0, kinds - 3)).isEqualTo(model.tried().subList(0, kinds - 3));
    assertThat(next.tried().subList(kinds - 3, 398))
        .filteredOn(model.tried()::contains)
        .containsExactly(
            "warm-up before request:Fetch#1, then denied before request:Fetch#1",
            "add-partition after read:orders#3",
            "denied before request:Fetch#1",
            "too-large-and-crash before write:invoices#1");
  }

  @Test
  void failingScheduleIsTriedFirstNextTimeAndForgottenOnceFixed() {
    model.failure =
        request -> Optional.of("lost").filter(any -> Model.has(request, "zombie after read"));
    Schedule found = model.search().finding().schedule();

    Model fixed = new Model().set("runs", "1");
    fixed.memory = model.memory;
    assertThat(fixed.search().passed()).isTrue();
    assertThat(fixed.requests.get(2).schedule()).isEqualTo(found);
    assertThat(fixed.requests.get(2).order()).isNotEmpty();
    assertThat(fixed.memory.failing()).isEqualTo(Schedule.NO_FAULT);
  }

  @Test
  void longFaultsEndAroundEachTimeOutAndOnlyWhereTimeIsSkipped() {
    assertThat(lengthsOfOutages(model)).containsExactly(2, 6, 29, 31, 44, 46, 59, 61, 119, 121);
    Model real = new Model();
    real.skipsTime = false;
    assertThat(lengthsOfOutages(real)).containsExactly(2);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void streamsGetsNoFaultThatItsCurrentReleaseDoesNotSurvive(boolean withTransactions) {
    List<FaultType> fatal = List.of(FaultType.CUT_OFF, FaultType.ADD_PARTITION);
    assertThat(model.set("runs", "1").search().coverage().possible())
        .map(Strike::type)
        .containsAll(fatal);

    Model streams = new Model().set("runs", "1");
    streams.isStreams = true;
    streams.endsTransactions = withTransactions;
    assertThat(streams.search().coverage().possible())
        .map(Strike::type)
        .doesNotContainAnyElementsOf(fatal);
  }

  @Test
  void producerIsNotCutOffFromTheAnswerToItsCommit() {
    model.endsTransactions = true;
    assertThat(model.set("runs", "1").search().coverage().possible())
        .map(Strike::toString)
        .contains("cut-off:121s before end-transaction#1")
        .noneMatch(strike -> strike.matches("cut-off.* after end-transaction.*"));
  }

  @Test
  void whoLeavesOutEvictionsGetsNoFaultThatOutlastsASession() {
    model.settings = Settings.declared(1, Settings.NOT_SET, List.of("evict"), "", 1);
    assertThat(lengthsOfOutages(model)).containsExactly(2, 6);
  }

  @Test
  void settingThatIsNoNumberIsNamed() {
    assertThatThrownBy(() -> model.set("seconds", "20m"))
        .hasMessageContaining("embeddedbroker.search.seconds is \"20m\"");
    assertThatThrownBy(() -> model.set("workers", "0")).hasMessageContaining("from 1");
  }

  private static List<Integer> lengthsOfOutages(Model model) {
    return model.set("runs", "1").search().coverage().possible().stream()
        .filter(strike -> strike.type() == FaultType.OUTAGE)
        .map(Strike::seconds)
        .distinct()
        .sorted()
        .toList();
  }
}
