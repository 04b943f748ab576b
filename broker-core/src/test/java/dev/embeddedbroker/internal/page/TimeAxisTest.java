package dev.embeddedbroker.internal.page;

import static org.assertj.core.api.Assertions.assertThat;

import dev.embeddedbroker.internal.shared.text.Words;
import java.time.Duration;
import java.util.List;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;

class TimeAxisTest {
  @Test
  void millisecondsShowOnBothSidesOfAWeek() {
    long week = Duration.ofDays(7).toMillis();
    List<Long> events = List.of(0L, 1L, 3L, 45_003L, 45_004L, week, week + 1, week + 900);
    TimeAxis axis = new TimeAxis(new TreeSet<>(events));

    for (int i = 1; i < events.size(); i++) {
      assertThat(axis.place(events.get(i)) - axis.place(events.get(i - 1))).isBetween(2.5, 37.5);
    }
    assertThat(axis.place(-5)).isZero();
    assertThat(axis.place(Long.MAX_VALUE)).isBetween(99.99, 100.01);
    assertThat(axis.longGaps()).map(TimeAxis.Gap::from).containsExactly(45_004L, 3L);
    assertThat(Words.moment(week + 1)).isEqualTo("7 d 0.001 s");
  }
}
