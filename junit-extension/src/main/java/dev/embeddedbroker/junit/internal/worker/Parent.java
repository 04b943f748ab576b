package dev.embeddedbroker.junit.internal.worker;

import dev.embeddedbroker.simulator.internal.Simulator;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.NotSerializableException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.nio.charset.Charset;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** The parent, as a worker sees it. What the worker prints goes there, in order with its events. */
final class Parent {
  private static final long FLUSH_NANOS = 100_000_000;
  private static final int MOST_BUFFERED = 1 << 16;
  private static final int SECONDS_FOR_HOOKS = 10;

  private final Channel channel;
  private final BlockingQueue<Message> received = new LinkedBlockingQueue<>();
  private final ByteArrayOutputStream printed = new ByteArrayOutputStream();
  private boolean printedIsError;
  private volatile boolean ending;

  /** Takes a socket from before the simulator, which therefore does not watch it. */
  Parent(Socket socket) throws IOException {
    channel = new Channel(socket);
  }

  void listen() {
    System.setOut(new PrintStream(new Printer(false), false, Charset.defaultCharset()));
    System.setErr(new PrintStream(new Printer(true), false, Charset.defaultCharset()));
    Simulator.realTimeThread("parent", this::read).start();
    Simulator.realTimeThread(
            "output",
            () -> {
              while (true) {
                LockSupport.parkNanos(FLUSH_NANOS);
                flush();
              }
            })
        .start();
    // It runs from the start, so that the end needs nothing of a JVM that may be stuck.
    Simulator.realTimeThread("end", this::haltIfTheEndHangs).start();
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(
                () -> {
                  flush();
                  ending = true;
                }));
  }

  Message receive() {
    // An interrupt that a test left behind is not meant for this.
    Thread.interrupted();
    try {
      return received.take();
    } catch (InterruptedException late) {
      return receive();
    }
  }

  synchronized void send(Message message) {
    flush();
    write(message);
  }

  /** Says its last word, and ends this JVM. */
  void leave(Message last) {
    ending = true;
    send(last);
    System.exit(0);
  }

  private synchronized void flush() {
    if (printed.size() > 0) {
      write(new Message.Output(printedIsError, printed.toString(Charset.defaultCharset())));
      printed.reset();
    }
  }

  private synchronized void print(boolean error, byte[] bytes, int from, int length) {
    boolean wholeLine = length > 0 && bytes[from + length - 1] == '\n';
    if (error != printedIsError) {
      flush();
    }
    printedIsError = error;
    printed.write(bytes, from, length);
    if (wholeLine && printed.size() > MOST_BUFFERED) {
      flush();
    }
  }

  private void write(Message message) {
    try {
      channel.send(message);
    } catch (NotSerializableException bug) {
      throw new UncheckedIOException(bug);
    } catch (IOException parentHasGone) {
      // The reading thread sees that too, and ends this JVM.
      printed.reset();
    }
  }

  private void read() {
    try {
      while (true) {
        received.add(channel.receive());
      }
    } catch (IOException | ClassNotFoundException parentHasGone) {
      ending = true;
      Simulator.setSkipping(false);
      System.exit(0);
    }
  }

  // An application's shutdown hook may wait for a broker that has gone.
  private void haltIfTheEndHangs() {
    while (!ending) {
      LockSupport.parkNanos(FLUSH_NANOS);
    }
    long end = Simulator.realNanos() + TimeUnit.SECONDS.toNanos(SECONDS_FOR_HOOKS);
    while (Simulator.realNanos() < end) {
      LockSupport.parkNanos(end - Simulator.realNanos());
    }
    Runtime.getRuntime().halt(1);
  }

  private final class Printer extends OutputStream {
    private final boolean error;

    Printer(boolean error) {
      this.error = error;
    }

    @Override
    public void write(int oneByte) {
      write(new byte[] {(byte) oneByte}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int from, int length) {
      print(error, bytes, from, length);
    }
  }
}
