package dev.embeddedbroker.internal.shared.wait;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class IdleWaitTest {
  @Test
  void outsideWorkHearsThatAConsumerWasAtWorkUntilAfterItsLastLook() {
    List<Long> lookedAt = new ArrayList<>();
    List<Long> busyAt = new ArrayList<>();
    var consumer =
        new Backlog.Unfinished(Backlog.Kind.GROUP, "billing", Set.of(), Set.of("orders"), 0, 0);
    Idle idle =
        new Idle(
            new Idle.Source() {
              @Override
              public Backlog look() {
                var producers =
                    new Backlog.Producers("cluster", id -> false, Set.of(), Set.of(), Set.of());
                return new Backlog(
                    lookedAt.isEmpty() ? List.of(consumer) : List.of(),
                    Set.of(),
                    List.of(),
                    Set.of(),
                    producers,
                    Set.of(),
                    Set.of(),
                    "progress",
                    Long.MAX_VALUE / 2_000_000,
                    true,
                    false,
                    HandedOnWork.ofEmbeddedBroker());
              }

              @Override
              public void pause() {}

              @Override
              public String whyBehind(String groupId) {
                return "";
              }
            },
            Duration.ofMinutes(1));
    idle.alsoAwait(
        since -> {
          busyAt.add(since);
          lookedAt.add(System.nanoTime());
          return List.of();
        });

    idle.await(Duration.ofMinutes(1));

    assertThat(busyAt.get(busyAt.size() - 1)).isGreaterThanOrEqualTo(lookedAt.get(0));
  }
}
