package dev.embeddedbroker.search.internal.page;

import static org.assertj.core.api.Assertions.assertThat;

import dev.embeddedbroker.search.internal.schedule.Schedule;
import dev.embeddedbroker.search.internal.schedule.Strike;
import dev.embeddedbroker.search.internal.verdict.Attempt;
import dev.embeddedbroker.search.internal.verdict.Coverage;
import dev.embeddedbroker.search.internal.verdict.Verdict;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class GridPageTest {
  @Test
  void eachCellSaysWhatWasTriedAtItsStep() {
    List<Strike> possible =
        Stream.of(
                "crash after write:invoices#1",
                "crash before write:invoices#1",
                "outage:2s before write:invoices#1",
                "outage:31s before write:invoices#1",
                "crash after read:orders#1")
            .map(text -> Schedule.parse(text).strikes().get(0))
            .toList();
    List<Attempt> attempts =
        List.of(
            new Attempt(Schedule.of(possible.get(1)), Attempt.Result.PASSED),
            new Attempt(Schedule.of(possible.get(2)), Attempt.Result.PASSED),
            new Attempt(Schedule.of(possible.get(4)), Attempt.Result.NEVER_STRUCK),
            new Attempt(Schedule.of(possible.get(0), possible.get(1)), Attempt.Result.PASSED));

    String html =
        SearchPage.of("BillingTest", verdict(new Coverage(possible, attempts))).orElseThrow();

    assertThat(Pattern.compile("<tr>(.*?)</tr>").matcher(html).results())
        .map(row -> row.group(1).replaceAll("</t[dh]>", "|").replaceAll("<[^>]*>|&quot;", ""))
        .containsExactly(
            "Step|crash|outage|",
            "Before the write of record 1 to invoices|\u2713|1/2|",
            "After the write of record 1 to invoices|\u25cb||",
            "After the fetch of record 1 from orders|?||");
    assertThat(html)
        .contains(
            "<title>Passed: BillingTest",
            "tried 2 of 5 possible faults",
            "Never tried: much.",
            "the test survived: 1")
        .contains(
            "Not tried: 2</summary><pre>crash after write:invoices#1\noutage:31s before write:invoices#1<");
  }

  @Test
  void searchWithNothingToShowHasNoPage() {
    assertThat(SearchPage.of("BillingTest", verdict(Coverage.NONE))).isEmpty();
  }

  private static Verdict verdict(Coverage coverage) {
    return new Verdict(Verdict.Kind.BUDGET_SPENT, "Never tried: much.", null, null, coverage);
  }
}
