package dev.embeddedbroker.simulator;

import dev.embeddedbroker.simulator.internal.Simulator;
import dev.embeddedbroker.simulator.internal.boot.Skipper;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Hands a token from thread to thread, by every way of waking one, while an hour's timer is always
 * set. The token is always on its way, so any jump in a round is wrong. Between rounds time must
 * jump.
 */
public final class Stress {
  private static final long HOUR = TimeUnit.HOURS.toNanos(1);
  private static final int ROUNDS_FOR_EACH_JUMP = 50;

  private final BlockingQueue<Integer> back = new LinkedBlockingQueue<>();
  private final List<Instances.Code> ways = new ArrayList<>();

  /** Takes the seed and the number of rounds, and prints the count of wrong jumps. */
  public static void main(String[] arguments) throws Exception {
    Simulator.takeOverTime();
    Simulator.setSkipping(true);
    int wrong =
        new Stress().run(new Random(Long.parseLong(arguments[0])), Integer.parseInt(arguments[1]));
    System.out.println(wrong == 0 ? "no wrong jump" : "a wrong jump in round " + wrong);
    Runtime.getRuntime().halt(0);
  }

  private int run(Random random, int rounds) throws Exception {
    queues();
    monitors();
    pools();
    sockets();
    loop(() -> TimeUnit.HOURS.sleep(1));
    for (int round = 1; round <= rounds; round++) {
      if (round % ROUNDS_FOR_EACH_JUMP == 0) {
        TimeUnit.HOURS.sleep(2);
      }
      long jumps = Skipper.jumps();
      ways.get(random.nextInt(ways.size())).run();
      if (back.poll(HOUR, TimeUnit.NANOSECONDS) == null || Skipper.jumps() != jumps) {
        return round;
      }
    }
    return 0;
  }

  private void queues() {
    for (BlockingQueue<Integer> queue :
        List.of(new LinkedBlockingQueue<Integer>(), new SynchronousQueue<Integer>())) {
      loop(() -> back.add(queue.take()));
      ways.add(() -> queue.put(1));
    }
    Thread sleeper =
        loop(
            () -> {
              try {
                TimeUnit.DAYS.sleep(1000_000);
              } catch (InterruptedException token) {
                back.add(1);
              }
            });
    ways.add(sleeper::interrupt);
    ways.add(
        () -> {
          Thread brief = new Thread(() -> {});
          brief.start();
          brief.join();
          back.add(1);
        });
  }

  private void monitors() {
    int[] tokens = {0};
    for (int i = 0; i < 2; i++) {
      loop(
          () -> {
            synchronized (tokens) {
              while (tokens[0] == 0) {
                tokens.wait();
              }
              tokens[0]--;
            }
            back.add(1);
          });
    }
    for (boolean all : List.of(true, false)) {
      ways.add(
          () -> {
            synchronized (tokens) {
              tokens[0]++;
              if (all) {
                tokens.notifyAll();
              } else {
                tokens.notify();
              }
            }
          });
    }
    Object door = new Object();
    Semaphore knock = new Semaphore(0);
    Thread visitor =
        loop(
            () -> {
              knock.acquire();
              synchronized (door) {
                back.add(1);
              }
            });
    ways.add(
        () -> {
          synchronized (door) {
            knock.release();
            while (visitor.getState() != Thread.State.BLOCKED) {
              Thread.yield();
            }
          }
        });
  }

  private void pools() throws ReflectiveOperationException {
    List<ExecutorService> pools =
        new ArrayList<>(
            List.of(
                Executors.newCachedThreadPool(),
                Executors.newScheduledThreadPool(2),
                new ForkJoinPool(2)));
    if (Runtime.version().feature() >= 21) {
      ExecutorService virtual =
          (ExecutorService)
              Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
      pools.add(virtual);
      BlockingQueue<Integer> queue = new LinkedBlockingQueue<>();
      virtual.execute(forEver(() -> back.add(queue.take())));
      ways.add(() -> queue.put(1));
    }
    for (ExecutorService pool : pools) {
      ways.add(() -> CompletableFuture.supplyAsync(() -> 1, pool).thenAcceptAsync(back::add, pool));
    }
  }

  private void sockets() throws IOException {
    InetAddress host = InetAddress.getLoopbackAddress();
    ServerSocket blocking = new ServerSocket(0, 5, host);
    Socket toBlocking = new Socket(host, blocking.getLocalPort());
    toBlocking.setTcpNoDelay(true);
    InputStream in = blocking.accept().getInputStream();
    loop(() -> back.add(in.read()));
    ways.add(() -> toBlocking.getOutputStream().write(1));

    ServerSocketChannel server = ServerSocketChannel.open().bind(new InetSocketAddress(host, 0));
    SocketChannel toSelector = SocketChannel.open(server.getLocalAddress());
    toSelector.socket().setTcpNoDelay(true);
    SocketChannel selected = server.accept();
    Selector selector = Selector.open();
    selected.configureBlocking(false).register(selector, SelectionKey.OP_READ);
    AtomicInteger wakeUps = new AtomicInteger();
    loop(
        () -> {
          selector.select(key -> {});
          if (selected.read(ByteBuffer.allocate(1)) > 0 || wakeUps.getAndSet(0) > 0) {
            back.add(1);
          }
        });
    ways.add(() -> toSelector.write(ByteBuffer.allocate(1)));
    ways.add(
        () -> {
          wakeUps.set(1);
          selector.wakeup();
        });
  }

  private static Thread loop(Instances.Code turn) {
    Thread thread = new Thread(forEver(turn));
    thread.start();
    return thread;
  }

  private static Runnable forEver(Instances.Code turn) {
    return () -> {
      try {
        while (true) {
          turn.run();
        }
      } catch (Exception e) {
        throw new IllegalStateException(e);
      }
    };
  }
}
