package dev.embeddedbroker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class LifetimeTest {
  @Test
  void stoppedBrokersLeaveNothingAndIdleOnesTakeLittle() {
    String measured =
        ChildJvm.run(
            Footprint.class,
            "-Xmx512m",
            "-XX:+UseSerialGC",
            // These three make the heap in use after a collection exactly what is live.
            "-XX:MarkSweepDeadRatio=0",
            "-XX:-UseTLAB",
            "-XX:SoftRefLRUPolicyMSPerMB=0",
            "-Dio.netty.leakDetection.level=paranoid",
            "-Dfootprint.cycles=" + Integer.getInteger("footprint.cycles", 1_000));
    assertThat(measured).contains("200 brokers");
  }

  @Test
  void closeEndsEveryCallAndWaitOfOtherThreads() throws Exception {
    ExecutorService threads = Executors.newCachedThreadPool();
    try {
      for (int round = 0; round < 50; round++) {
        Broker broker = Broker.builder().topic("t", 1).nodes(2).start();
        Thread loop = threadOf(broker);
        List<Runnable> calls =
            List.of(
                () -> broker.topic("t").awaitRecords(1, Duration.ofDays(1)),
                () -> broker.group("g").awaitStable(1, Duration.ofDays(1)),
                () -> broker.clock().advance(Duration.ofSeconds(1)),
                broker::requests,
                broker::reset,
                broker.node(1)::stop,
                broker.node(1)::start);
        CountDownLatch started = new CountDownLatch(round % calls.size());
        var running =
            calls.stream()
                .map(
                    call ->
                        threads.submit(
                            () -> {
                              started.countDown();
                              while (true) {
                                call.run();
                              }
                            }))
                .toList();
        started.await();
        var otherClose = threads.submit(broker::close);
        broker.close();
        otherClose.get(60, TimeUnit.SECONDS);
        for (var call : running) {
          assertThatThrownBy(() -> call.get(60, TimeUnit.SECONDS))
              .cause()
              .isInstanceOf(IllegalStateException.class)
              .hasMessageContaining("closed");
        }
        assertThat(loop.isAlive()).isFalse();
      }
    } finally {
      threads.shutdownNow();
    }
  }

  @Test
  void interruptEndsAWaitButNotAClose() {
    Broker broker = Broker.builder().topic("t", 1).start();
    Thread loop = threadOf(broker);
    Thread.currentThread().interrupt();
    try {
      assertThatThrownBy(() -> broker.topic("t").awaitRecords(1, Duration.ofDays(1)))
          .hasMessageContaining("Interrupted");
      broker.close();
      assertThat(loop.isAlive()).isFalse();
    } finally {
      assertThat(Thread.interrupted()).isTrue();
    }
  }

  /** Call it while the broker is open: once it is closed, another may have its port and name. */
  private static Thread threadOf(Broker broker) {
    String address = broker.node(0).address();
    String name = "embedded-broker-" + address.substring(address.lastIndexOf(':') + 1);
    return Thread.getAllStackTraces().keySet().stream()
        .filter(thread -> thread.getName().equals(name))
        .findFirst()
        .orElseThrow();
  }
}
