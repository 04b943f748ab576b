package dev.embeddedbroker.search.internal.page;

import static org.assertj.core.api.Assertions.assertThat;

import dev.embeddedbroker.search.internal.story.Comparison;
import dev.embeddedbroker.search.internal.story.Event;
import dev.embeddedbroker.search.internal.trace.InstanceEvent;
import dev.embeddedbroker.search.internal.trace.TracedStep;
import dev.embeddedbroker.search.internal.verdict.Finding;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class FindingPageTest {
  private final Script billsOne = new Script("a").read("a").write("a").commit("a");

  @Test
  void repeatedRecordHasItsVerdictStoryPlaceAndFixInThatOrder() {
    Finding finding =
        new Script("a")
            .read("a")
            .write("a")
            .commit("a")
            .crash("before commit:billing#1")
            .read("a")
            .write("a")
            .commit("a")
            .failsWith("expected 1 in invoices but was 2", billsOne);

    assertThat(story(finding))
        .containsExactly(
            "1 read record a from orders",
            "1 wrote record a to invoices",
            "1 was about to commit record a as done",
            "1 crashed",
            "2 started",
            "2 read record a from orders again",
            "2 wrote record a to invoices again",
            "2 committed record a as done");
    assertThat(text(finding))
        .containsSubsequence(
            "Failed",
            "After a crash, record a reached invoices twice.",
            "Just before the commit of record 1",
            "expected 1 in invoices but was 2",
            "@FaultTest(replay = crash before commit:billing#1)",
            "With the fault",
            "wrote record a",
            "Here the runs part",
            "was about to commit",
            "With no fault",
            "wrote record a",
            "Here the runs part",
            "committed record a",
            "at com.example.Billing.run(Billing.java:58)",
            "Work repeated after a redelivery",
            "sendOffsetsToTransaction");
  }

  @Test
  void lostRecordShowsAmongThousandsThatWereFine() {
    String[] all = IntStream.range(0, 5000).mapToObj(i -> "order-" + i).toArray(String[]::new);
    Finding finding =
        new Script(all)
            .read(all)
            .commit(all)
            .write(Arrays.copyOf(all, 4999))
            .failToWrite("order-4999", "")
            .crash("before write:invoices#5000")
            .failsWith("too few", new Script(all).read(all).commit(all).write(all));

    assertThat(story(finding))
        .containsExactly(
            "1 read record order-4999 from orders",
            "1 committed record order-4999 as done",
            "1 was about to write record order-4999 to invoices",
            "1 crashed",
            "2 started");
    assertThat(text(finding))
        .contains("record order-4999 never reached invoices", "A commit before the work was done")
        .hasSizeLessThan(3000);
  }

  @Test
  void doubleChargeIsFollowedAndNotAHarmlessRepeatBesideIt() {
    Script clean =
        new Script("ann", "bob")
            .read("ann", "bob")
            .http("charge")
            .sql("paid")
            .write("ann")
            .http("charge")
            .sql("paid")
            .write("bob")
            .commit("ann", "bob");
    Finding finding =
        new Script("ann", "bob")
            .read("ann", "bob")
            .http("charge")
            .sql("paid")
            .write("ann")
            .http("charge")
            .crash("after http:charge#2")
            .read("ann", "bob")
            .write("ann")
            .http("charge")
            .sql("paid")
            .write("bob")
            .commit("ann", "bob")
            .failsWith("Expecting [ann, bob, bob] to be [ann, bob], but bob is too many", clean);

    assertThat(text(finding))
        .contains(
            "After a crash, record bob was delivered twice, and the test fails.",
            "called charge, 2 times for 2 records",
            "The story of record bob",
            "database",
            "HTTP service")
        .contains(
            "the HTTP call charge took place 3 times, and twice with no fault", "idempotency key")
        .doesNotContain("record ann", "sendOffsetsToTransaction");
  }

  @Test
  void zombiesWriteStandsWhereItTookEffect() {
    Finding finding =
        new Script("a")
            .read("a")
            .write("a")
            .struck("zombie before write:invoices#1", "")
            .next()
            .read("a")
            .write("a")
            .commit("a")
            .as(1)
            .event(InstanceEvent.Kind.WOKE)
            .failsWith("repeated", billsOne);

    assertThat(story(finding))
        .containsSubsequence(
            "1 was about to write record a to invoices",
            "1 froze",
            "2 wrote record a to invoices",
            "1 woke up",
            "1 wrote record a to invoices again");
  }

  @Test
  void namesEachKindOfBugThatTheTraceProves() {
    assertThat(
            new Script("a")
                .read("a")
                .write("a")
                .struck("disconnect after write:invoices#1", TracedStep.DROPPED)
                .write("a")
                .commit("a")
                .failsWith("repeated in invoices", billsOne)
                .cause())
        .startsWith("A retry of something that had already worked");
    assertThat(
            new Script("a")
                .read("a")
                .failToWrite("a", "")
                .struck("too-large before write:invoices#1", "MESSAGE_TOO_LARGE")
                .commit("a")
                .failsWith("lost", billsOne)
                .cause())
        .startsWith("A failure that nobody noticed");
    assertThat(
            new Script("a")
                .read("a")
                .sql("seen")
                .crash("after sql:seen#1")
                .read("a")
                .commit("a")
                .failsWith(
                    "no charge", new Script("a").read("a").sql("seen").http("charge").commit("a"))
                .cause())
        .startsWith("Unfinished work taken for a duplicate");
    assertThat(
            new Script()
                .sql("orders")
                .write("ann")
                .sql("orders")
                .crash("after sql:orders#2")
                .failsWith(
                    "no event for bob",
                    new Script().sql("orders").write("ann").sql("orders").write("bob"))
                .cause())
        .startsWith("A database write and a send that can come apart");
  }

  @Test
  void retryThatRepeatsAnEarlierCallIsNamed() {
    Finding finding =
        new Script("a")
            .read("a")
            .http("charge")
            .sql("paid")
            .struck("fail before sql:paid#1", TracedStep.FAILED)
            .http("charge")
            .sql("paid")
            .commit("a")
            .failsWith("2", new Script("a").read("a").http("charge").sql("paid").commit("a"));

    assertThat(finding.cause()).contains("Work repeated by a retry", "\"charge\" took place twice");
  }

  @Test
  void missingOutputIsTheHarmIfAllElseIsAsUsual() {
    Finding finding =
        new Script("a")
            .read("a")
            .sql("seen")
            .crash("after sql:seen#1")
            .read("a")
            .commit("a")
            .failsWith("timed out", new Script("a").read("a").sql("seen").write("a").commit("a"));

    assertThat(finding.cause()).contains("taken for a duplicate", "missing from \"invoices\"");
  }

  @Test
  void sendThatARetrySkippedIsNamedThoughItsKeyCameOutOnce() {
    Finding finding =
        new Script("a")
            .read("a")
            .sql("paid")
            .struck("fail after sql:paid#1", TracedStep.FAILED)
            .write("a")
            .commit("a")
            .failsWith("late", new Script("a").read("a").sql("paid").write("a", "a").commit("a"));

    assertThat(finding.cause()).contains("can come apart", "once, and twice with no fault");
  }

  @Test
  void lostWriteKeepsItsKeyThoughAnotherRecordHasTakenItsOffset() {
    Finding finding =
        new Script()
            .write("ann", "bob")
            .struck("crash-leader before write:invoices#2", "")
            .lose()
            .write("cy")
            .failsWith("too few", new Script().write("ann", "bob", "cy"));

    assertThat(story(finding)).endsWith("1 wrote record bob to invoices");
    assertThat(finding.cause()).contains("A write that only the leader had", "acks=all");
  }

  @Test
  void namesNoBugThatTheTraceLeavesOpen() {
    Finding handledWell =
        new Script("a")
            .read("a")
            .write("a")
            .commit("a")
            .crash("before commit:billing#1")
            .read("a")
            .commit("a")
            .failsWith("a gauge is off", billsOne);
    Finding onlyLate =
        new Script("a").read("a").crash("after read:orders#1").failsWith("timed out", billsOne);

    Finding hasTheUsualFix =
        new Script("a")
            .inATransaction()
            .read("a")
            .write("a")
            .crash("after write:invoices#1")
            .read("a")
            .write("a")
            .commit("a")
            .failsWith("repeated", billsOne);

    assertThat(hasTheUsualFix.cause()).isEmpty();
    assertThat(handledWell.cause()).isEmpty();
    assertThat(onlyLate.cause()).isEmpty();
    assertThat(text(handledWell))
        .contains("After a crash, the test fails.")
        .doesNotContain("usual fix");
  }

  @Test
  void smallNumberInAMessageIsNotTakenForAKey() {
    Script clean =
        new Script("1", "2", "7").read("1", "2", "7").write("1", "2", "7").commit("1", "2", "7");
    Finding finding =
        new Script("1", "2", "7")
            .read("1", "2", "7")
            .write("1", "2", "7")
            .struck("disconnect after write:invoices#3", TracedStep.DROPPED)
            .write("7")
            .failsWith("invoices ==> expected: <1> but was: <2>", clean);

    assertThat(text(finding)).contains("record 7 reached invoices twice");
  }

  @Test
  void recordThatComesForEverMakesAShortPageThatStillHasItsFault() {
    Script endless = new Script("a");
    for (int i = 0; i < 2000; i++) {
      endless.read("a");
      if (i == 1000) {
        endless.crash("after read:orders#1001");
      }
    }
    assertThat(text(endless.failsWith("stuck", billsOne)))
        .contains("instance 1: crashed", "more steps")
        .hasSizeLessThan(6000);
  }

  @Test
  void usersTextStaysText() {
    String key = "</title><img src=x>\u202e";
    Finding finding =
        new Script(key)
            .read(key)
            .http("<script>")
            .write(key)
            .crash("after write:invoices#1")
            .read(key)
            .write(key)
            .failsWith("<b>invoices " + key, new Script(key).read(key).write(key));

    assertThat(FindingPage.of("<b>Test", finding))
        .contains("&lt;img src=x&gt;\\u202e", "&lt;script&gt;", "&lt;b&gt;worker")
        .doesNotContain("<img", "<script", "<b>", "\u202e");
  }

  private static List<String> story(Finding finding) {
    List<Event> events =
        new Comparison(finding.trace(), finding.clean(), finding.failure().text()).withTheFault();
    return events.stream()
        .map(event -> event.instance() + " " + event.label().replace("\"", ""))
        .toList();
  }

  /** The words on the page, without quotation marks. */
  private static String text(Finding finding) {
    String html = FindingPage.of("BillingTest.bills", finding);
    return html.substring(html.indexOf("<body>")).replaceAll("<[^>]*>|&quot;", "");
  }
}
