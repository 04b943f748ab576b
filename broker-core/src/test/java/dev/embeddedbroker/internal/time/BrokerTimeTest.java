package dev.embeddedbroker.internal.time;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class BrokerTimeTest {
  private final ManualTime realTime = new ManualTime();
  private final BrokerTime clock = realTime.brokerTime();
  private final long start = clock.now();
  private final List<String> fired = new ArrayList<>();

  @Test
  void jumpFiresTimersInOrderEachAtItsOwnTime() {
    clock.schedule("late", 300, note("late"));
    clock.schedule("early", 100, () -> clock.schedule("chained", 50, note("chained")));
    clock.schedule("beyond", 1001, note("beyond"));

    clock.advance(1000);

    assertThat(fired).containsExactly("chained@150", "late@300");
    assertThat(clock.now() - start).isEqualTo(1000);
  }

  @Test
  void equalKeyReplacesATimer() {
    clock.schedule("key", 100, note("first"));
    clock.schedule("key", 200, note("second"));

    realTime.pass(500);

    assertThat(fired).containsExactly("second@200");
  }

  @Test
  void jumpSparesRealTimeTimersEvenThoseSetDuringIt() {
    clock.scheduleInRealTime("before", 100, note("before"));
    clock.schedule("setter", 10, () -> clock.scheduleInRealTime("during", 200, note("during")));

    clock.advance(1000);
    assertThat(fired).isEmpty();
    realTime.pass(200);

    assertThat(fired).containsExactly("before@1100", "during@1200");
  }

  @Test
  void clockCannotGoBack() {
    assertThatIllegalArgumentException().isThrownBy(() -> clock.advance(-1));
  }

  private Runnable note(String name) {
    return () -> fired.add(name + "@" + (clock.now() - start));
  }
}
