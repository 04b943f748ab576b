package dev.embeddedbroker.search.internal.page;

import dev.embeddedbroker.internal.shared.text.Words;
import dev.embeddedbroker.search.internal.verdict.Finding;
import dev.embeddedbroker.search.internal.verdict.Verdict;
import java.util.Optional;

/** The one page of a search. */
public final class SearchPage {
  private SearchPage() {}

  /**
   * Nothing for a search that has no finding and no faults to show, such as a replay that passed.
   */
  public static Optional<String> of(String test, Verdict verdict) {
    Finding finding = verdict.finding();
    if (finding != null) {
      return Optional.of(FindingPage.of(Words.plain(test), finding));
    }
    return verdict.coverage().possible().isEmpty()
        ? Optional.empty()
        : Optional.of(GridPage.of(Words.plain(test), verdict));
  }
}
