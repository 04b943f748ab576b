package dev.embeddedbroker.kit.internal.shared;

import dev.embeddedbroker.kit.internal.remote.Polling;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/** The producers of an application, as far as they are known. */
public final class ApplicationProducers {
  private final Map<Object, Runnable> flushes = new ConcurrentHashMap<>();
  private final Map<Object, Thread> flushing = new ConcurrentHashMap<>();

  public void add(Object producer, Runnable flush) {
    flushes.put(producer, flush);
  }

  public void remove(Object producer) {
    flushes.remove(producer);
  }

  /**
   * Makes each send what it holds. A fault can hold a flush up for minutes, so each gets a thread.
   */
  void startFlush() {
    flushes.forEach(
        (producer, flush) -> flushing.computeIfAbsent(producer, same -> start(producer, flush)));
  }

  void flush(Duration patience) {
    startFlush();
    long start = System.nanoTime();
    try {
      for (Thread thread : flushing.values()) {
        TimeUnit.NANOSECONDS.timedJoin(thread, patience.toNanos() - (System.nanoTime() - start));
      }
    } catch (InterruptedException e) {
      throw Polling.interrupted(e);
    }
  }

  private Thread start(Object producer, Runnable flush) {
    Thread thread =
        new Thread(
            () -> {
              try {
                flush.run();
              } finally {
                flushing.remove(producer);
              }
            },
            "embedded-broker-flush");
    thread.setDaemon(true);
    thread.start();
    return thread;
  }
}
