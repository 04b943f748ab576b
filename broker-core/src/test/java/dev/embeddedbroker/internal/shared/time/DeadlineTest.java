package dev.embeddedbroker.internal.shared.time;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DeadlineTest {
  private final AtomicLong clock = new AtomicLong();
  private final Deadline deadline = new Deadline(Duration.ofSeconds(20), clock::get);

  @Test
  void oneLongStandstillHardlyCounts() {
    clock.addAndGet(Duration.ofHours(1).toNanos());
    assertThat(Duration.ofNanos(deadline.nanosLeft())).isGreaterThan(Duration.ofSeconds(18));
  }

  @ParameterizedTest
  @CsvSource({"25, 800", "5000, 20"})
  void everyWaitEnds(long millisBetweenLooks, int looks) {
    for (int look = 0; look < looks; look++) {
      assertThat(deadline.hasPassed()).isFalse();
      clock.addAndGet(millisBetweenLooks * 1_000_000);
    }
    assertThat(deadline.hasPassed()).isTrue();
  }

  @ParameterizedTest
  @CsvSource({"500ms, PT0.5S", "' 90 S ', PT90S", "5m, PT5M", "5min, PT5M", "1h, PT1H", ", PT20S"})
  void settingHasAUnit(String text, Duration expected) {
    assertThat(DefaultTimeout.parse(text)).isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(strings = {"60", "0s", "-1s", "1.5s", "soon"})
  void otherTextIsRefused(String text) {
    assertThatThrownBy(() -> DefaultTimeout.parse(text))
        .hasMessageContaining("embeddedbroker.timeout is \"" + text);
  }
}
