package dev.embeddedbroker.compat.benchmark;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/**
 * Real consumers, each on a thread, timed from their subscription until each partition has one
 * owner and the shares are fair.
 */
final class RealGroup {
  static final int PARTITIONS = 100;

  private final Map<Object, Set<TopicPartition>> shares = new HashMap<>();
  private final CompletableFuture<Long> stableAt = new CompletableFuture<>();
  private final int members;

  private RealGroup(int members) {
    this.members = members;
  }

  static Readings untilStable(String address, String protocol, int members) throws Exception {
    Map<String, Object> config =
        new HashMap<>(
            Map.of(
                "bootstrap.servers",
                address,
                "group.id",
                UUID.randomUUID().toString(),
                "group.protocol",
                protocol));
    if (protocol.equals("classic")) {
      config.put("heartbeat.interval.ms", 100);
    }
    if (protocol.equals("consumer") && members > PARTITIONS) {
      // At 100 ms, so many clients fill both cores with heartbeats on either broker.
      GroupTimers.setHeartbeat(address, (String) config.get("group.id"), 1000);
    }
    RealGroup group = new RealGroup(members);
    CompletableFuture<Void> go = new CompletableFuture<>();
    List<Thread> threads = new ArrayList<>();
    while (threads.size() < members) {
      Consumer<byte[], byte[]> consumer =
          new KafkaConsumer<>(config, new ByteArrayDeserializer(), new ByteArrayDeserializer());
      threads.add(new Thread(() -> group.play(consumer, go)));
    }
    threads.forEach(Thread::start);
    double cpu = cpuMillis();
    long start = System.nanoTime();
    go.complete(null);
    long end =
        group
            .stableAt
            .completeOnTimeout(start + TimeUnit.MINUTES.toNanos(1), 1, TimeUnit.MINUTES)
            .get();
    Readings readings =
        new Readings().add("stable", (end - start) / 1e6).add("cpu", cpuMillis() - cpu);
    for (Thread thread : threads) {
      thread.join();
    }
    return readings;
  }

  private void play(Consumer<byte[], byte[]> consumer, CompletableFuture<Void> go) {
    try (consumer) {
      go.join();
      consumer.subscribe(List.of(Contender.TOPIC));
      while (!stableAt.isDone()) {
        consumer.poll(Duration.ofMillis(100));
        owns(consumer, consumer.assignment());
      }
    }
  }

  private synchronized void owns(Object member, Set<TopicPartition> partitions) {
    if (!partitions.equals(shares.put(member, partitions))
        && shares.size() == members
        && shares.values().stream()
            .allMatch(share -> share.size() <= (PARTITIONS + members - 1) / members)
        && shares.values().stream().flatMap(Set::stream).distinct().count() == PARTITIONS) {
      stableAt.complete(System.nanoTime());
    }
  }

  private static double cpuMillis() {
    return ProcessHandle.current().info().totalCpuDuration().orElseThrow().toMillis();
  }
}
