package dev.embeddedbroker.search.internal.strategy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.embeddedbroker.search.internal.schedule.Step;
import dev.embeddedbroker.search.internal.schedule.StepKind;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NamesTest {
  @ParameterizedTest
  @CsvSource({
    "billing-7f3a-11, billing-7f09-21, billing-{any}",
    "billing-ab12, billing-ac34, billing-{any}",
    "app-2026-12-31T21:38:01, app-2026-12-31T21:38:02, app-{any}",
    "app-1f-store-changelog, app-2f-store-changelog, app-{any}-store-changelog",
    "7f3a, 09c1, {any}",
    "run-9, run-99, run-{any}"
  })
  void keepsOnlyTheWordsThatCannotBePartOfTheId(String one, String other, String pattern) {
    assertThat(Names.patternOf(one, other)).isEqualTo(pattern);
    assertThat(List.of(one, other))
        .allMatch(name -> new Step(StepKind.COMMIT, pattern, 1).counts(StepKind.COMMIT, name));
  }
}
