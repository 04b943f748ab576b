package dev.embeddedbroker.compat.wire;

import dev.embeddedbroker.Api;
import dev.embeddedbroker.Broker;
import dev.embeddedbroker.compat.support.RealKafka;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import org.junit.platform.commons.support.ReflectionSupport;

/** Runs scripts on both sides of one pair of brokers. */
final class Comparison {
  private static final Map<Class<? extends Brokers>, Comparison> BY_PAIR =
      new ConcurrentHashMap<>();
  private static final Map<RealKafka, ReadWriteLock> LOCKS = new ConcurrentHashMap<>();
  private static final boolean VERBOSE = Boolean.getBoolean("compat.transcript");

  private final Brokers brokers;

  private Comparison(Brokers brokers) {
    this.brokers = brokers;
  }

  static Comparison on(Class<? extends Brokers> pair) {
    return BY_PAIR.computeIfAbsent(
        pair, type -> new Comparison(ReflectionSupport.newInstance(type)));
  }

  Outcome run(Api api, int version, Script script) {
    return run(lock().readLock(), api, version, script);
  }

  Outcome runAlone(Api api, int version, Script script) {
    return run(lock().writeLock(), api, version, script);
  }

  private ReadWriteLock lock() {
    return LOCKS.computeIfAbsent(brokers.real(), kafka -> new ReentrantReadWriteLock(true));
  }

  private Outcome run(Lock lock, Api api, int version, Script script) {
    String prefix = "w%012x".formatted(ThreadLocalRandom.current().nextLong(1L << 48));
    Wire real =
        new Wire(
            brokers,
            brokers.real().bootstrapServers(brokers.listener()),
            true,
            api,
            version,
            prefix);
    Throwable realFailure;
    lock.lock();
    try {
      realFailure = play(script, real);
    } finally {
      lock.unlock();
    }
    Broker broker = brokers.embedded().start();
    Wire embedded = new Wire(brokers, broker.bootstrapServers(), false, api, version, prefix);
    embedded.control(broker);
    Throwable embeddedFailure = play(script, embedded);
    String refusedFaults = FaultErrors.refusedBy(broker, real.transcript());
    try {
      broker.close();
    } catch (RuntimeException bug) {
      embeddedFailure = bug;
    }
    if (VERBOSE) {
      System.out.println("Kafka, at " + api + " version " + version + ":\n" + real.transcript());
    }
    Differences differences = new Differences(real.transcript(), embedded.transcript());
    String summary =
        differences.summary(realFailure == null && embeddedFailure == null)
            + refusedFaults
            + describe("Kafka", realFailure, prefix)
            + describe("the embedded broker", embeddedFailure, prefix);
    return new Outcome(
        summary.isEmpty()
            ? Optional.empty()
            : Optional.of(
                new Mismatch(
                    summary,
                    differences.firstInFull(),
                    realFailure != null ? realFailure : embeddedFailure)),
        differences.accepted());
  }

  private static Throwable play(Script script, Wire wire) {
    try (wire) {
      script.play(wire);
      return null;
    } catch (Throwable failure) {
      return failure;
    }
  }

  private static String describe(String side, Throwable failure, String prefix) {
    return failure == null
        ? ""
        : "  The script failed on "
            + side
            + ": "
            + failure.toString().replace(prefix, Transcript.OWN)
            + "\n";
  }

  /** What is sent to each side. */
  interface Script {
    void play(Wire wire) throws Throwable;
  }

  /** What differed and was not accepted, and the accepted differences that occurred. */
  record Outcome(Optional<Mismatch> mismatch, Set<AcceptedDifferences.Row> accepted) {}

  /** The summary is free of versions and ids, so that equal failures can be told once. */
  record Mismatch(String summary, String detail, Throwable cause) {}
}
