package dev.embeddedbroker.compat.benchmark;

import static org.awaitility.Awaitility.await;

import dev.embeddedbroker.Broker;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.apache.kafka.common.record.internal.MemoryRecords;

/** What brokers hold while nothing happens. */
final class Footprint {
  private static final int BROKERS = 200;
  private static final Duration REST = Duration.ofSeconds(2);

  private Footprint() {}

  /** Each broker has been through the test cycle, so it has records, a group and a journal. */
  static Readings idle() {
    // What the first broker loads is the JVM's, and stays when it has gone.
    used().close();
    long heapBefore = liveHeap();
    int threadsBefore = ManagementFactory.getThreadMXBean().getThreadCount();
    List<Broker> brokers = Stream.generate(Footprint::used).limit(BROKERS).toList();
    Readings readings = new Readings();
    readings.add("heap", (liveHeap() - heapBefore) / (double) BROKERS);
    readings.add(
        "threads",
        (ManagementFactory.getThreadMXBean().getThreadCount() - threadsBefore) / (double) BROKERS);
    // The timer of the last parked Fetch has been cancelled, but still wakes the thread once.
    rest(Duration.ofSeconds(1));
    double cpuBefore = brokerCpuMillis();
    rest(REST);
    readings.add("cpu", brokerCpuMillis() - cpuBefore);
    brokers.forEach(Broker::close);
    return readings;
  }

  /** The heap that a second load of records takes, once the first has filled the journal. */
  static Readings stored(int recordSize, boolean batched) throws IOException {
    try (Broker broker = Broker.builder().topic(Contender.TOPIC, 1).start();
        RawClient client = new RawClient(broker.bootstrapServers())) {
      MemoryRecords batch = RawClient.batch(batched ? 16_384 / recordSize : 1, recordSize);
      int batches = 5_000;
      long[] heap = new long[2];
      for (int load = 0; load < heap.length; load++) {
        for (int sent = 0; sent < batches; sent++) {
          client.produce(0, batch);
        }
        heap[load] = liveHeap();
      }
      return new Readings()
          .add("ratio", (heap[1] - heap[0]) / ((double) batches * batch.sizeInBytes()));
    }
  }

  /** The CPU time of the threads of all brokers in this JVM. */
  static double brokerCpuMillis() {
    return Thread.getAllStackTraces().keySet().stream()
            .filter(thread -> thread.getName().startsWith("embedded-broker-"))
            .mapToLong(
                thread -> ManagementFactory.getThreadMXBean().getThreadCpuTime(thread.getId()))
            .sum()
        / 1e6;
  }

  private static Broker used() {
    Broker broker = Broker.builder().topic(Contender.TOPIC, 1).start();
    TestCycle.against(broker.bootstrapServers());
    return broker;
  }

  private static void rest(Duration duration) {
    await().pollDelay(duration).until(() -> true);
  }

  // The serial collector leaves some dead objects in place, but for every fourth collection.
  private static long liveHeap() {
    long least = Long.MAX_VALUE;
    for (int collections = 0; collections < 4; collections++) {
      System.gc();
      least =
          Math.min(
              least,
              ManagementFactory.getMemoryPoolMXBeans().stream()
                  .filter(pool -> pool.getType() == java.lang.management.MemoryType.HEAP)
                  .mapToLong(pool -> pool.getCollectionUsage().getUsed())
                  .sum());
    }
    return least;
  }
}
