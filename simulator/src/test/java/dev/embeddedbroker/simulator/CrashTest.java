package dev.embeddedbroker.simulator;

import static dev.embeddedbroker.simulator.Instances.after;
import static dev.embeddedbroker.simulator.Instances.blockedIn;
import static dev.embeddedbroker.simulator.Instances.forEver;
import static dev.embeddedbroker.simulator.Instances.until;
import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import dev.embeddedbroker.simulator.internal.Sandbox;
import dev.embeddedbroker.simulator.internal.Simulator;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.OutputStream;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.stream.Stream;
import javax.management.ObjectName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class CrashTest {
  record Order(String customer) {}

  // It is loaded with this class, and so before the agent.
  private static final Order EARLY = new Order("early");

  private final List<String> effects = new CopyOnWriteArrayList<>();

  @Test
  void noHandlerRunsWhereverTheThreadWasBlocked() throws Exception {
    Object monitor = new Object();
    try (ServerSocket server = new ServerSocket(0, 5, InetAddress.getLoopbackAddress())) {
      List<Instances.Code> ways =
          List.of(
              Instances::forEver,
              () -> new LinkedBlockingQueue<>().take(),
              () -> new CompletableFuture<>().join(),
              () -> new Semaphore(0).acquire(),
              () -> TimeUnit.DAYS.sleep(1),
              () -> Selector.open().select(),
              () -> new ServerSocket(0, 1, InetAddress.getLoopbackAddress()).accept(),
              () ->
                  new Socket(server.getInetAddress(), server.getLocalPort())
                      .getInputStream()
                      .read(),
              () -> {
                synchronized (monitor) {
                  monitor.wait();
                }
              });
      for (Instances.Code way : ways) {
        Sandbox sandbox = Simulator.newSandbox("app");
        CountDownLatch began = new CountDownLatch(1);
        CompletableFuture<Boolean> call =
            Instances.start(
                sandbox,
                () -> {
                  try (AutoCloseable resource = () -> effects.add("close")) {
                    began.countDown();
                    way.run();
                    effects.add("went on");
                  } catch (Throwable caught) {
                    effects.add("catch");
                  } finally {
                    effects.add("finally");
                  }
                });
        began.await();
        sandbox.crash();
        assertThat(call).isCancelled();
        until(() -> sandbox.stacks().isEmpty());
        assertThat(effects).as("way %d", ways.indexOf(way)).isEmpty();
        assertThat(sandbox.failures()).isEmpty();
      }
    }
  }

  @Test
  void aLoopThatNeverBlocksStops() {
    AtomicLong laps = new AtomicLong();
    Sandbox sandbox =
        after(
            () ->
                new Thread(
                        () -> {
                          while (laps.incrementAndGet() > 0) {
                            Thread.onSpinWait();
                          }
                        })
                    .start());
    until(() -> laps.get() > 0);
    sandbox.crash();
    long atCrash = laps.get();
    until(() -> sandbox.stacks().isEmpty());
    assertThat(laps).hasValue(atCrash);
  }

  @Test
  void sharedLocksAreFreed() {
    Object monitor = new Object();
    ReentrantLock lock = new ReentrantLock();
    ReentrantReadWriteLock shared = new ReentrantReadWriteLock();
    Semaphore permit = new Semaphore(1);
    blockedIn(
            () -> {
              synchronized (monitor) {
                lock.lock();
                shared.readLock().lock();
                permit.acquire();
                try {
                  try {
                    forEver();
                  } finally {
                    effects.add("finally");
                    lock.unlock();
                  }
                } finally {
                  shared.readLock().unlock();
                  permit.release();
                }
              }
            })
        .crash();
    synchronized (monitor) {
      assertThat(List.of(lock.tryLock(), shared.writeLock().tryLock(), permit.tryAcquire()))
          .containsOnly(true);
    }
    assertThat(effects).isEmpty();
  }

  @Test
  void aSharedQueueServesTheSuccessor() {
    BlockingQueue<String> queue = new ArrayBlockingQueue<>(1);
    blockedIn(() -> effects.add("old took " + queue.take())).crash();
    blockedIn(() -> effects.add("new took " + queue.take()));
    queue.add("tea");
    until(() -> !effects.isEmpty());
    assertThat(effects).containsExactly("new took tea");
  }

  @Test
  void aSharedPoolDropsItsTasksAndServesTheOthers() throws Exception {
    for (ExecutorService pool :
        List.of(
            Executors.newSingleThreadExecutor(),
            Executors.newScheduledThreadPool(1),
            new ForkJoinPool(1))) {
      CountDownLatch began = new CountDownLatch(1);
      Sandbox sandbox =
          after(
              () -> {
                pool.submit(
                    () -> {
                      try {
                        began.countDown();
                        return new CountDownLatch(1).await(1, TimeUnit.DAYS);
                      } finally {
                        effects.add("finally");
                      }
                    });
                began.await();
                pool.execute(() -> effects.add("queued"));
              });
      sandbox.crash();
      assertThat(pool.submit(() -> Sandbox.current().isPresent() || Thread.interrupted()).get())
          .isFalse();
      pool.shutdown();
      assertThat(pool.awaitTermination(1, TimeUnit.MINUTES)).isTrue();
      assertThat(effects).isEmpty();
    }
  }

  @Test
  void whatTheTestHandsToTheInstancesOwnPoolEndsWithIt() throws Exception {
    Sandbox sandbox = Simulator.newSandbox("app");
    ScheduledExecutorService pool = sandbox.call(() -> Executors.newScheduledThreadPool(1)).join();
    CompletableFuture<Thread> worker = new CompletableFuture<>();
    pool.scheduleAtFixedRate(
        () -> {
          effects.add("turn");
          worker.complete(Thread.currentThread());
        },
        0,
        1,
        TimeUnit.MILLISECONDS);
    worker.join();
    sandbox.crash();
    int turns = effects.size();
    worker.get().join();
    assertThat(effects).hasSize(turns);
  }

  @Test
  void aScheduledPoolThatTheNextInstanceInheritsDoesNotPoll() {
    Sandbox first = Simulator.newSandbox("first");
    ScheduledThreadPoolExecutor pool = first.call(() -> new ScheduledThreadPoolExecutor(1)).join();
    first.call(() -> pool.schedule(() -> {}, 1, TimeUnit.HOURS)).join();
    first.crash();
    Sandbox next = Simulator.newSandbox("next");
    next.call(() -> pool.schedule(() -> {}, 1, TimeUnit.HOURS)).join();
    assertThat(pool.getKeepAliveTime(TimeUnit.SECONDS)).isEqualTo(60);
    next.crash();
    pool.shutdownNow();
  }

  @Test
  @EnabledIfEnvironmentVariable(named = "TEST_DATABASE_URL", matches = ".+")
  void aPoolOfConnectionsDoesNotReplaceThoseThatTheCrashCut() throws Exception {
    Sandbox sandbox = Simulator.newSandbox("app");
    Connection borrowed =
        sandbox
            .call(
                () -> {
                  HikariDataSource pool = new HikariDataSource();
                  pool.setPoolName("crashed");
                  pool.setJdbcUrl(System.getenv("TEST_DATABASE_URL"));
                  pool.setMaximumPoolSize(1);
                  return pool.getConnection();
                })
            .join();
    sandbox.crash();
    until(
        () ->
            Thread.getAllStackTraces().keySet().stream()
                .noneMatch(thread -> thread.getName().startsWith("crashed")));
    assertThat(borrowed.isClosed()).isTrue();
  }

  @Test
  void portsFileLocksNamesAndHooksAreFreed(@TempDir Path folder) throws Exception {
    ObjectName name = new ObjectName("crash.test:type=Timer");
    Thread hook = new Thread(() -> effects.add("hook"));
    Sandbox sandbox = Simulator.newSandbox("app");
    List<Closeable> kept = new CopyOnWriteArrayList<>();
    Callable<Integer> start =
        () -> {
          FileChannel file =
              FileChannel.open(
                  folder.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
          FileLock lock = file.lock();
          ManagementFactory.getPlatformMBeanServer()
              .registerMBean(new javax.management.timer.Timer(), name);
          Runtime.getRuntime().addShutdownHook(hook);
          ServerSocketChannel server =
              ServerSocketChannel.open()
                  .bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
          Selector selector = Selector.open();
          server.configureBlocking(false).register(selector, SelectionKey.OP_ACCEPT);
          kept.addAll(List.of(lock::release, server, selector));
          return server.socket().getLocalPort();
        };
    int port = sandbox.call(start).join();
    sandbox.crash();
    new ServerSocket(port, 1, InetAddress.getLoopbackAddress()).close();
    Sandbox successor = Simulator.newSandbox("successor");
    successor.call(start).join();
    successor.crash();
    assertThat(Runtime.getRuntime().removeShutdownHook(hook)).isFalse();
  }

  @Test
  void aPeerSeesTheSocketEndWithoutWhatWasBuffered() throws Exception {
    try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      Sandbox sandbox =
          blockedIn(
              () -> {
                try (OutputStream out =
                    new BufferedOutputStream(
                        new Socket(server.getInetAddress(), server.getLocalPort())
                            .getOutputStream())) {
                  out.write(1);
                  out.flush();
                  out.write(2);
                  forEver();
                }
              });
      try (Socket peer = server.accept()) {
        sandbox.crash();
        assertThat(peer.getInputStream().readAllBytes()).containsExactly(1);
      }
    }
  }

  @Test
  void aDatabaseInThisJvmRollsBackAndKeepsItsRows() throws Exception {
    rollsBackAndFreesLocks("jdbc:h2:mem:crash");
  }

  @Test
  @EnabledIfEnvironmentVariable(named = "TEST_DATABASE_URL", matches = ".+")
  void postgresRollsBackAndFreesItsLocks() throws Exception {
    rollsBackAndFreesLocks(System.getenv("TEST_DATABASE_URL"));
  }

  @Test
  void aThreadCanCrashItsOwnInstance() {
    Sandbox sandbox = Simulator.newSandbox("app");
    CompletableFuture<Boolean> call =
        Instances.start(
            sandbox,
            () -> {
              sandbox.crash();
              effects.add("went on");
            });
    until(() -> call.isCancelled() && sandbox.stacks().isEmpty());
    assertThat(effects).isEmpty();
  }

  @Test
  void aZombieDoesNothingUntilItWakes() throws Exception {
    BlockingQueue<String> queue = new LinkedBlockingQueue<>();
    CompletableFuture<Thread> thread = new CompletableFuture<>();
    Sandbox sandbox =
        blockedIn(
            () -> {
              thread.complete(Thread.currentThread());
              effects.add(queue.take());
            });
    sandbox.freeze();
    queue.add("tea");
    until(
        () ->
            Stream.of(thread.get().getStackTrace())
                .anyMatch(frame -> frame.getMethodName().equals("freeze")));
    assertThat(effects).isEmpty();
    assertThat(queue.offer("the queue's lock is free")).isTrue();
    sandbox.thaw();
    until(() -> effects.contains("tea"));
  }

  @Test
  void aZombieRunsOnToGiveUpALockThatTheTestWants() {
    Object monitor = new Object();
    CountDownLatch release = new CountDownLatch(1);
    Sandbox sandbox =
        blockedIn(
            () -> {
              synchronized (monitor) {
                release.await();
                effects.add("inside");
              }
              effects.add("outside");
            });
    sandbox.freeze();
    release.countDown();
    synchronized (monitor) {
      assertThat(effects).contains("inside");
    }
    sandbox.crash();
  }

  @Test
  void aClassThatWasRewrittenKeepsTheNamesOfItsParameters() {
    Simulator.newSandbox("app");
    assertThat(EARLY.getClass().getDeclaredConstructors()[0].getParameters()[0].getName())
        .isEqualTo("customer");
  }

  @Test
  void whatItsThreadsThrowIsKept() {
    Sandbox sandbox =
        after(
            () -> {
              Thread thread =
                  new Thread(
                      () -> {
                        throw new IllegalStateException("fatal");
                      });
              thread.setUncaughtExceptionHandler(
                  (dead, thrown) -> effects.add(thrown.getMessage()));
              thread.start();
              thread.join();
            });
    assertThat(sandbox.failures()).extracting(Throwable::getMessage).isEqualTo(effects).hasSize(1);
  }

  private void rollsBackAndFreesLocks(String url) throws Exception {
    CountDownLatch wrote = new CountDownLatch(1);
    Sandbox sandbox = Simulator.newSandbox("app");
    Instances.start(
            sandbox,
            () -> {
              Connection connection = DriverManager.getConnection(url);
              try (Statement sql = connection.createStatement()) {
                sql.execute(
                    "drop table if exists stock; create table stock (units int); insert into stock values (1)");
                connection.setAutoCommit(false);
                sql.execute("update stock set units = 100");
                wrote.countDown();
                forEver();
              } finally {
                connection.commit();
              }
            })
        .whenComplete((done, thrown) -> wrote.countDown());
    wrote.await();
    sandbox.crash();
    try (Connection connection = DriverManager.getConnection(url);
        Statement sql = connection.createStatement()) {
      sql.execute("update stock set units = units + 1");
      ResultSet units = sql.executeQuery("select units from stock");
      units.next();
      assertThat(units.getInt(1)).isEqualTo(2);
    }
    sandbox.dispose();
  }
}
