package dev.embeddedbroker.internal.history;

import static org.assertj.core.api.Assertions.assertThat;

import dev.embeddedbroker.Member;
import dev.embeddedbroker.internal.history.SentRanges.Range;
import dev.embeddedbroker.internal.shared.handle.MemberValue;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;

class SentRangesTest {
  private static final Member A = new MemberValue("a", "a", Optional.empty(), Set.of());
  private static final Member B = new MemberValue("b", "b", Optional.empty(), Set.of());

  private final SentRanges ranges = new SentRanges();

  @Test
  void laterRangeCoversEarlierOnesAndNeighboursJoin() {
    ranges.add(new Range(0, 5, A));
    ranges.add(new Range(5, 10, A));
    ranges.add(new Range(3, 6, B));
    ranges.add(new Range(12, 14, B));

    assertThat(ranges.within(1, 13))
        .containsExactly(
            new Range(1, 3, A), new Range(3, 6, B), new Range(6, 10, A), new Range(12, 13, B));
    assertThat(ranges.missingFrom(new Range(8, 20, A)))
        .containsExactly(new Range(10, 12, A), new Range(14, 20, A));
  }

  @Test
  void whatItMustForgetBecomesUnknownRatherThanUnsent() {
    for (int i = 0; i < 1000; i++) {
      ranges.add(new Range(2 * i, 2 * i + 1, A));
    }
    assertThat(ranges.within(0, 2000)).hasSize(64).endsWith(new Range(1998, 1999, A));
    assertThat(ranges.within(0, 2)).containsExactly(new Range(0, 2, null));
  }
}
