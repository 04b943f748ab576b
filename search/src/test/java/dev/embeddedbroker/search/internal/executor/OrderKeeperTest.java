package dev.embeddedbroker.search.internal.executor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.embeddedbroker.search.internal.schedule.Step;
import dev.embeddedbroker.search.internal.schedule.StepKind;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class OrderKeeperTest {
  private final List<String> taken = new ArrayList<>();
  private final Deque<Runnable> dueNow = new ArrayDeque<>();
  private final OrderKeeper keeper =
      new OrderKeeper(
          Stream.of("write:out#1", "commit:g-{any}#1", "write:out#4").map(Step::parse).toList(),
          (key, millis, action) -> {
            if (millis == 0) {
              dueNow.add(action);
            }
          });

  private void offer(StepKind kind, String name, int count) {
    keeper.admit(
        kind,
        name,
        () -> {
          taken.add(kind.word());
          keeper.count(kind, name, count);
        });
    while (!dueNow.isEmpty()) {
      dueNow.remove().run();
    }
  }

  @Test
  void stepThatComesEarlyWaitsForThoseBeforeIt() {
    offer(StepKind.COMMIT, "g-7", 3);
    assertThat(taken).isEmpty();
    offer(StepKind.WRITE, "out", 3);
    offer(StepKind.WRITE, "out", 1);
    assertThat(taken).containsExactly("write", "commit", "write");
    assertThat(keeper.divergence()).isEmpty();
  }

  @Test
  void restOfABatchAndStepsThatWereNotRecordedPass() {
    offer(StepKind.WRITE, "out", 1);
    offer(StepKind.WRITE, "out", 2);
    offer(StepKind.READ, "in", 1);
    offer(StepKind.WRITE, "out", 1);
    assertThat(taken).containsExactly("write", "write", "read");

    keeper.giveUp();
    assertThat(taken).hasSize(4);
    assertThat(keeper.divergence()).contains("step 2 of 3: commit:g-{any}#1 was next");
  }
}
