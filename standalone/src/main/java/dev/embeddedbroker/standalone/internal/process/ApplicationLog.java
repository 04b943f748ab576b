package dev.embeddedbroker.standalone.internal.process;

import dev.embeddedbroker.internal.shared.text.Words;
import java.util.concurrent.TimeUnit;

/**
 * What the processes of an application printed in one run, and how those ended that did so by
 * themselves.
 */
public final class ApplicationLog implements AutoCloseable {
  private static final long STARTING_MILLIS = 2000;

  final Output output = new Output();

  private int exits;
  private int lastCode;

  synchronized void exited(int code) {
    exits++;
    lastCode = code;
    notifyAll();
  }

  /** A test can end before an application that cannot start has said why. */
  public synchronized void awaitAnExit() throws InterruptedException {
    long until = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(STARTING_MILLIS);
    while (exits == 0 && until - System.nanoTime() > 0) {
      TimeUnit.NANOSECONDS.timedWait(this, until - System.nanoTime());
    }
  }

  /** Each line comes after a line break. It is empty for an application that ran on in silence. */
  public synchronized String describe(int mostLines) {
    String printed = output.last(mostLines);
    String ending = exits == 1 ? "exited" : "exited " + Words.count(exits, "time") + ", at last";
    return (exits == 0 ? "" : "\nThe application " + ending + " with code " + lastCode + ".")
        + (printed.isEmpty() ? "" : "\nThe application printed:\n" + printed);
  }

  @Override
  public void close() {
    output.close();
  }
}
