package dev.embeddedbroker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.embeddedbroker.internal.runtime.BrokerBuilder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.junit.platform.commons.support.ReflectionSupport;

/** Waits see what an application hands to the JDK's shared threads, and nothing else there. */
@Isolated("It takes the common pool's threads")
@Timeout(60)
class SharedPoolsTest {
  private static final ProducerRecord<String, String> INVOICE =
      new ProducerRecord<>("invoices", "42", "bill");
  private static final Duration PAST_THE_QUIET = Duration.ofMillis(250);

  private final CompletableFuture<Void> begun = new CompletableFuture<>();
  private final CompletableFuture<Void> release = new CompletableFuture<>();
  private final AtomicInteger bills = new AtomicInteger();
  // So long that a wait which has doubts about a task outlasts the test.
  private Broker broker = start(Duration.ofHours(1));
  private HandOffApp app;

  @AfterEach
  void stop() {
    release.complete(null);
    app.close();
    try (Broker closedLast = broker) {
      assertThat(ForkJoinPool.commonPool().awaitQuiescence(20, TimeUnit.SECONDS)).isTrue();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"runAsync, busy", "runAsync, reading", "pool, asleep", "stream, asleep"})
  void awaitIdleWaitsForWorkAfterTheCommit(String how) {
    Runnable work =
        how.endsWith("busy") ? this::spin : how.endsWith("reading") ? this::read : this::sleep;
    Runnable task =
        () -> {
          work.run();
          bills.incrementAndGet();
        };
    runApp(
        order -> {
          switch (how.substring(0, how.indexOf(','))) {
            case "runAsync" -> CompletableFuture.runAsync(task);
            case "pool" -> ForkJoinPool.commonPool().execute(task);
            default -> List.of(task).parallelStream().forEach(Runnable::run);
          }
        });
    sendOrderAndLetWorkBegin();

    assertNotIdle("is at work");
    release.complete(null);
    broker.awaitIdle();

    assertThat(bills).hasValue(1);
  }

  @Test
  void repeatThatComesFromThePoolFailsExactlyOnce() {
    var producer = Clients.producer(broker);
    release.thenRun(producer::close);
    runApp(
        order -> {
          producer.send(INVOICE);
          CompletableFuture.runAsync(
              () -> {
                begun.complete(null);
                LockSupport.parkNanos(2 * PAST_THE_QUIET.toNanos());
                producer.send(INVOICE);
              });
        });
    sendOrderAndLetWorkBegin();

    assertThatThrownBy(broker.flow("orders", "invoices")::assertExactlyOnce)
        .hasMessageContaining("1 record was repeated");
  }

  @Test
  void recordThatComesAfterADelayFailsAssertStaysEmpty() {
    var producer = Clients.producer(broker);
    release.thenRun(producer::close);
    runApp(
        order -> {
          CompletableFuture.runAsync(
              () -> producer.send(INVOICE),
              CompletableFuture.delayedExecutor(500, TimeUnit.MILLISECONDS));
          begun.complete(null);
        });
    sendOrderAndLetWorkBegin();

    assertThatThrownBy(broker.topic("invoices")::assertStaysEmpty)
        .hasMessageContaining("got 1 record(s)");
  }

  @Test
  void taskThatNeverEndsFailsOnlyItsOwnTestsReset() {
    useTimeout(Duration.ofMillis(500));
    runApp(order -> CompletableFuture.runAsync(this::sleep));
    sendOrderAndLetWorkBegin();

    assertThatThrownBy(broker::reset)
        .hasMessageContainingAll("left work unfinished", "SharedPoolsTest.sleep");
    broker.reset();
  }

  @Test
  void tasksThatAreOlderThanTheRecordsDoNotCount() {
    ForkJoinPool.commonPool()
        .execute(
            () -> {
              begun.complete(null);
              // The pool starts another thread for a join, so the next task can run too.
              release.join();
            });
    begun.join();
    runApp(order -> {});
    sendOrder();
    broker.awaitIdle();

    // Its thread may not have begun by the time that the record is delivered.
    CompletableFuture.runAsync(this::sleep);
    sendOrder();
    broker.awaitIdle();

    assertThat(broker.group("billing").lag()).isZero();
  }

  @Test
  void loopThatServesAQueueCountsOnlyWhileItHasWork() {
    BlockingQueue<Runnable> queue = new LinkedBlockingQueue<>();
    runApp(
        order -> {
          CompletableFuture.runAsync(() -> serve(queue));
          queue.add(() -> await(begun, release));
        });
    sendOrderAndLetWorkBegin();
    assertNotIdle("SharedPoolsTest");

    release.complete(null);
    try {
      broker.awaitIdle();
    } finally {
      queue.add(() -> Thread.currentThread().interrupt());
    }
  }

  @Test
  void pollLoopOnThePoolIsNoUnfinishedWork() {
    sendOrder();
    try (var probe = Clients.consumer(broker, "group.id", "probe")) {
      probe.subscribe(List.of("orders"));
      Clients.poll(probe, 1);
    }
    app = new HandOffApp(broker.bootstrapServers(), order -> begun.complete(null));
    CompletableFuture.runAsync(app);
    begun.join();

    broker.awaitIdle();

    assertThat(broker.group("billing").lag()).isZero();
  }

  @Test
  void waitOnAThreadOfThePoolLetsTheTaskBehindItRun() {
    var waiting = new CompletableFuture<Void>();
    runApp(
        order -> {
          begun.complete(null);
          waiting.join();
          ForkJoinPool.commonPool().execute(bills::incrementAndGet);
          release.complete(null);
        });
    sendOrderAndLetWorkBegin();

    var seen = new CompletableFuture<Integer>();
    ForkJoinPool.commonPool()
        .execute(
            () -> {
              await(waiting, release);
              seen.completeAsync(() -> billsOnceIdle(Duration.ofHours(1)), Runnable::run);
            });

    assertThat(seen.join()).isEqualTo(1);
  }

  @Test
  void taskOfATestThatRunsBesideDoesNotCount() {
    runApp(order -> begun.complete(null));
    sendOrderAndLetWorkBegin();
    runAsATest(new Neighbour(release));

    broker.awaitIdle();

    assertThat(broker.group("billing").lag()).isZero();
  }

  @Test
  void taskThatMayBeAnotherTestsIsWaitedForButFailsNoWait() {
    runApp(order -> begun.complete(null));
    sendOrderAndLetWorkBegin();
    runAsATest(new Neighbour(release));
    CompletableFuture.runAsync(
        () -> {
          LockSupport.parkNanos(2 * PAST_THE_QUIET.toNanos());
          bills.incrementAndGet();
          sleep();
        });

    assertThat(billsOnceIdle(Duration.ofSeconds(2))).isEqualTo(1);
  }

  private static Broker start(Duration timeout) {
    return new BrokerBuilder().topic("orders", 1).topic("invoices", 1).timeout(timeout).start();
  }

  private static void runAsATest(Neighbour test) {
    var method = ReflectionSupport.findMethod(Neighbour.class, "run").orElseThrow();
    new Thread(() -> ReflectionSupport.invokeMethod(method, test), "other-test").start();
    test.taskBegun.join();
  }

  private static void serve(BlockingQueue<Runnable> queue) {
    try {
      while (true) {
        queue.take().run();
      }
    } catch (InterruptedException stopped) {
      return;
    }
  }

  /** Unlike {@code join()}, it does not make the pool start another thread. */
  private static void await(CompletableFuture<Void> begun, CompletableFuture<Void> end) {
    CountDownLatch ended = new CountDownLatch(1);
    end.thenRun(ended::countDown);
    begun.complete(null);
    try {
      ended.await();
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
  }

  private int billsOnceIdle(Duration limit) {
    broker.awaitIdle(limit);
    return bills.get();
  }

  private void useTimeout(Duration timeout) {
    broker.close();
    broker = start(timeout);
  }

  private void runApp(Consumer<String> handler) {
    app = new HandOffApp(broker.bootstrapServers(), handler);
    new Thread(app, "billing").start();
  }

  private void sendOrder() {
    broker.topic("orders").send("42", "tea");
  }

  private void sendOrderAndLetWorkBegin() {
    sendOrder();
    begun.join();
  }

  private void assertNotIdle(String why) {
    assertThatThrownBy(() -> broker.awaitIdle(PAST_THE_QUIET)).hasMessageContaining(why);
  }

  private void spin() {
    begun.complete(null);
    while (!release.isDone()) {
      Thread.yield();
    }
  }

  private void sleep() {
    begun.complete(null);
    while (!release.isDone()) {
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(10));
    }
  }

  private void read() {
    try (var server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        var client = new Socket(server.getInetAddress(), server.getLocalPort());
        var served = server.accept()) {
      release.thenRun(() -> endOutput(served));
      begun.complete(null);
      client.getInputStream().readAllBytes();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void endOutput(Socket socket) {
    try {
      socket.shutdownOutput();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
