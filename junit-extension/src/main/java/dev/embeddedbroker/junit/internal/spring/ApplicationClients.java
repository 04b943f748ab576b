package dev.embeddedbroker.junit.internal.spring;

import dev.embeddedbroker.kit.internal.remote.Polling;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The producers and listeners of an application context, as far as they are known. */
final class ApplicationClients {
  private final Map<Object, Runnable> flushes = new ConcurrentHashMap<>();
  private final List<Supplier<Stream<String>>> groups = new CopyOnWriteArrayList<>();

  void addProducer(Object producer, Runnable flush) {
    flushes.put(producer, flush);
  }

  void removeProducer(Object producer) {
    flushes.remove(producer);
  }

  void addGroups(Supplier<Stream<String>> ids) {
    groups.add(ids);
  }

  List<String> groups() {
    return groups.stream().flatMap(Supplier::get).distinct().toList();
  }

  /**
   * Waits until the producers have sent what they hold. A flush has no time-out of its own, and a
   * fault can hold it up for minutes, so each gets a thread.
   */
  void flush(Duration patience) {
    List<Thread> threads =
        flushes.values().stream().map(flush -> new Thread(flush, "embedded-broker-flush")).toList();
    for (Thread thread : threads) {
      thread.setDaemon(true);
      thread.start();
    }
    long start = System.nanoTime();
    try {
      for (Thread thread : threads) {
        TimeUnit.NANOSECONDS.timedJoin(thread, patience.toNanos() - (System.nanoTime() - start));
      }
    } catch (InterruptedException e) {
      throw Polling.interrupted(e);
    }
  }
}
