package dev.embeddedbroker.compat.search;

import static org.assertj.core.api.Assertions.assertThat;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import dev.embeddedbroker.search.internal.trace.RunResult;
import dev.embeddedbroker.search.internal.verdict.Verdict;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An application that waits for a stored time has no timer that shows it. */
@EmbeddedBroker(skipIdleTime = true)
class LeasesTest {
  /** Stands for a database, with one order to book. */
  private static final class Books {
    final List<Object> booked = new CopyOnWriteArrayList<>();
    final Duration lease;
    final boolean checksAgain;
    volatile Object holder;
    volatile Instant expires = Instant.MIN;

    Books(Duration lease, boolean checksAgain) {
      this.lease = lease;
      this.checksAgain = checksAgain;
    }

    AutoCloseable start(Broker broker) {
      var timer = Executors.newSingleThreadScheduledExecutor();
      // A turn that fails must not end the timer.
      timer.scheduleWithFixedDelay(
          () -> new FutureTask<>(() -> book(broker, timer), null).run(), 1, 5, TimeUnit.SECONDS);
      return timer::shutdownNow;
    }

    private void book(Broker broker, Object me) {
      broker.step("lease");
      if (holder == me || Instant.now().isAfter(expires)) {
        holder = me;
        expires = Instant.now().plus(lease);
        if (booked.isEmpty()) {
          broker.step("book");
          if (!checksAgain || booked.isEmpty()) {
            booked.add(me);
          }
        }
      }
    }
  }

  private static DirectRuns.Body booksOnce(Duration lease, boolean checksAgain) {
    return broker -> {
      Books books = new Books(lease, checksAgain);
      try (var app = broker.application(address -> books.start(broker))) {
        broker.awaitIdle();
        assertThat(books.booked).hasSize(1);
      }
    };
  }

  @ParameterizedTest
  @ValueSource(ints = {30, 600})
  void workThatWaitsForALeaseIsLateAndNotLost(int seconds) {
    Verdict verdict =
        DirectRuns.verdict(
            "crash before step:book#1", 2, booksOnce(Duration.ofSeconds(seconds), true));
    assertThat(verdict.text()).startsWith("No failure in 2 replays");
  }

  @Tag("soak")
  @Test
  void searchLearnsToWaitAndSaysSo() {
    Verdict verdict = DirectRuns.verdict("", 40, booksOnce(Duration.ofSeconds(30), true));
    assertThat(verdict.text()).contains("gave it 70 s after each fault", "No failure");
  }

  @Test
  void leaseThatNeverRunsOutIsAFinding() {
    Verdict verdict =
        DirectRuns.verdict("crash before step:book#1", 2, booksOnce(Duration.ofDays(1), true));
    assertThat(verdict.text()).endsWith("REPLAY crash before step:book#1");
  }

  @Test
  void zombieOutlastsItsLease() {
    RunResult result =
        DirectRuns.with("zombie before step:book#1", booksOnce(Duration.ofMinutes(5), false));
    assertThat(result.failure().text()).contains("Expected size: 1 but was: 2");
  }
}
