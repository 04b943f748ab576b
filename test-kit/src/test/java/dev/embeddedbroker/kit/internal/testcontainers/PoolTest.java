package dev.embeddedbroker.kit.internal.testcontainers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.embeddedbroker.kit.internal.targets.Tenant;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class PoolTest {
  private final Pool<String, Fake> pool =
      new Pool<>(
          key -> {
            if (key.equals("broken")) {
              throw new IllegalStateException("cannot start");
            }
            return new Fake();
          });

  private static Tenant elsewhere(String path) {
    return new Tenant(path, new Thread());
  }

  private Future<Fake> waitingFor(String key) {
    FutureTask<Fake> taking = new FutureTask<>(() -> pool.take(key, elsewhere("class/test2")));
    Thread thread = new Thread(taking);
    thread.start();
    await().atMost(Duration.ofMinutes(1)).until(() -> thread.getState() == Thread.State.WAITING);
    return taking;
  }

  @Test
  void secondTenantWaitsAndGetsTheSameResource() throws Exception {
    Fake first = pool.take("a", elsewhere("class/test"));
    Future<Fake> second = waitingFor("a");
    assertThat(pool.take("b", elsewhere("other"))).isNotSameAs(first);

    pool.giveBack(first);

    assertThat(second.get(1, TimeUnit.MINUTES)).isSameAs(first);
  }

  @Test
  void discardedResourceIsStoppedAndReplaced() throws Exception {
    Fake first = pool.take("a", elsewhere("class/test"));
    Future<Fake> second = waitingFor("a");

    pool.discard(first);

    assertThat(second.get(1, TimeUnit.MINUTES)).isNotSameAs(first);
    assertThat(first.stopped).isTrue();
  }

  @Test
  @org.junit.jupiter.api.Timeout(60)
  void tenantNeverWaitsForItsOwnClassOrThread() {
    List<Fake> taken =
        List.of(
            pool.take("a", elsewhere("class")),
            pool.take("a", new Tenant("class/test")),
            pool.take("a", new Tenant("other")));
    pool.close();

    assertThat(taken).doesNotHaveDuplicates().allMatch(fake -> fake.stopped);
  }

  @Test
  @org.junit.jupiter.api.Timeout(60)
  void failedStartBlocksNobody() {
    assertThatThrownBy(() -> pool.take("broken", elsewhere("one"))).hasMessage("cannot start");
    assertThatThrownBy(() -> pool.take("broken", elsewhere("two"))).hasMessage("cannot start");
  }

  private static final class Fake implements Pool.Resource {
    private boolean stopped;

    @Override
    public void stop() {
      stopped = true;
    }
  }
}
