package dev.embeddedbroker.internal.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.embeddedbroker.internal.hooks.DeclaredTopic;
import dev.embeddedbroker.internal.loop.BrokerSpec;
import dev.embeddedbroker.internal.loop.Loop;
import dev.embeddedbroker.internal.loop.Port;
import java.time.Duration;
import java.util.AbstractList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class SlowStartTest {

  @Test
  void closeSetsNoDeadlineWhileTheBrokerStillLoads() throws Exception {
    var loaded = new CompletableFuture<Void>();
    var usual = new BrokerBuilder().checked();
    var ports = Port.bindAll(usual.listeners(), "");
    var socket = ports.get(0).socket();
    var spec =
        new BrokerSpec(
            heldUntil(loaded),
            Map.of(),
            Map.of(),
            1,
            usual.listeners(),
            false,
            null,
            usual.policies(),
            usual.timeout(),
            usual.release(),
            0);
    var loop = new Loop(spec, ports);
    loop.start();
    var closing = new FutureTask<Void>(loop::close, null);
    var closer = new Thread(closing);
    closer.start();
    try {
      await()
          .atMost(Duration.ofMinutes(1))
          .until(() -> closer.getState() == Thread.State.WAITING || closing.isDone());
      assertThat(closing).isNotDone();
    } finally {
      loaded.complete(null);
    }

    closing.get(1, TimeUnit.MINUTES);
    assertThat(socket.isOpen()).isFalse();
  }

  /** No topics, but the broker's thread learns so only when it is let go. */
  private static List<DeclaredTopic> heldUntil(CompletableFuture<Void> release) {
    return new AbstractList<>() {
      @Override
      public int size() {
        release.join();
        return 0;
      }

      @Override
      public DeclaredTopic get(int index) {
        throw new IndexOutOfBoundsException(index);
      }
    };
  }
}
