package dev.embeddedbroker.compat.wire;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RunClockTest {
  private static final long START = 1_800_000_000_000L;
  private static final long HOUR = 3_600_000;
  private static final long RUN = 40;

  private final AtomicLong now = new AtomicLong(START);
  private final RunClock clock = new RunClock(now::get);

  @BeforeEach
  void run() {
    now.addAndGet(RUN);
  }

  @ParameterizedTest
  @CsvSource({"0, <now>", "5, <now +5 h>", "-24, <now -24 h>"})
  void aStampMustLieInTheRunToTheMillisecond(long hours, String name) {
    long first = START + hours * HOUR;
    assertThat(clock.time(first)).isEqualTo(name);
    assertThat(clock.time(first + RUN)).isEqualTo(name);
    assertThat(clock.time(first - 1)).isEqualTo(Long.toString(first - 1));
    assertThat(clock.time(first + RUN + 1)).isEqualTo(Long.toString(first + RUN + 1));
  }

  @Test
  void aSlowRunChangesNoName() {
    now.addAndGet(HOUR / 2);
    assertThat(clock.time(START)).isEqualTo("<now>");
    assertThat(clock.time(now.get() + HOUR)).isEqualTo("<now +1 h>");
  }

  @Test
  void aTimeThatAScriptChoseStaysANumber() {
    assertThat(clock.time(START - 2 * HOUR)).isEqualTo(Long.toString(START - 2 * HOUR));
  }

  @Test
  void aWaitMayHaveRunDownByNoMoreThanTheRun() {
    assertThat(clock.countdown(HOUR)).isEqualTo("<rest of 1 h>");
    assertThat(clock.countdown(HOUR - RUN)).isEqualTo("<rest of 1 h>");
    assertThat(clock.countdown(HOUR - RUN - 2)).isEqualTo("3599958");
    assertThat(clock.countdown(HOUR + 1)).isEqualTo("3600001");
    assertThat(clock.countdown(0)).isEqualTo("0");
  }
}
