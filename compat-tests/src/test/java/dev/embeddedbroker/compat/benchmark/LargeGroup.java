package dev.embeddedbroker.compat.benchmark;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/** Real consumers that subscribe at once, timed until each owns its share and no more. */
final class LargeGroup {
  static final int PARTITIONS = 1000;
  private static final int MEMBERS = 200;

  private final Map<Consumer<?, ?>, Set<TopicPartition>> owned = new HashMap<>();
  private final CompletableFuture<Long> stableAt = new CompletableFuture<>();

  private LargeGroup() {}

  static Readings untilStable(String address, String protocol) throws Exception {
    Map<String, Object> config = new HashMap<>();
    config.put("bootstrap.servers", address);
    config.put("group.id", UUID.randomUUID().toString());
    config.put("group.protocol", protocol);
    if (protocol.equals("classic")) {
      // As both brokers tell members of the other protocol.
      config.put("heartbeat.interval.ms", 100);
    }
    return new LargeGroup().run(config);
  }

  private Readings run(Map<String, Object> config) throws Exception {
    List<Consumer<byte[], byte[]>> consumers = new ArrayList<>();
    List<Thread> threads = new ArrayList<>();
    CompletableFuture<Void> go = new CompletableFuture<>();
    while (consumers.size() < MEMBERS) {
      Consumer<byte[], byte[]> consumer =
          new KafkaConsumer<>(config, new ByteArrayDeserializer(), new ByteArrayDeserializer());
      consumers.add(consumer);
      threads.add(new Thread(() -> poll(consumer, go)));
    }
    threads.forEach(Thread::start);
    long start = System.nanoTime();
    go.complete(null);
    long end = stableAt.get(2, TimeUnit.MINUTES);
    consumers.forEach(Consumer::wakeup);
    for (Thread thread : threads) {
      thread.join();
    }
    return new Readings().add("stable", (end - start) / 1e6);
  }

  private void poll(Consumer<byte[], byte[]> consumer, CompletableFuture<Void> go) {
    go.join();
    try {
      consumer.subscribe(List.of(Contender.TOPIC), new Listener(consumer));
      while (!stableAt.isDone()) {
        consumer.poll(Duration.ofSeconds(1));
      }
    } catch (RuntimeException e) {
      // The wake-up at the end comes too late to count.
      stableAt.completeExceptionally(e);
    } finally {
      consumer.close(CloseOptions.timeout(Duration.ZERO));
    }
  }

  private synchronized void change(
      Consumer<?, ?> member, java.util.function.Consumer<Set<TopicPartition>> change) {
    change.accept(owned.computeIfAbsent(member, absent -> new HashSet<>()));
    if (owned.size() == MEMBERS
        && owned.values().stream().allMatch(share -> share.size() == PARTITIONS / MEMBERS)
        && owned.values().stream().flatMap(Set::stream).distinct().count() == PARTITIONS) {
      stableAt.complete(System.nanoTime());
    }
  }

  private final class Listener implements ConsumerRebalanceListener {
    private final Consumer<?, ?> member;

    Listener(Consumer<?, ?> member) {
      this.member = member;
    }

    @Override
    public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
      change(member, share -> share.addAll(partitions));
    }

    @Override
    public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
      change(member, share -> share.removeAll(partitions));
    }
  }
}
