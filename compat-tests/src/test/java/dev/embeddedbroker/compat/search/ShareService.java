package dev.embeddedbroker.compat.search;

import dev.embeddedbroker.Broker;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.clients.consumer.KafkaShareConsumer;
import org.apache.kafka.common.serialization.StringDeserializer;

/** A share consumer that writes each order to a database, and nothing to Kafka. */
final class ShareService implements AutoCloseable {
  private final KafkaShareConsumer<String, String> consumer;
  private final Thread thread;
  private volatile boolean running = true;

  ShareService(Map<String, Object> address, Set<String> database, boolean acknowledgesFirst) {
    consumer =
        new KafkaShareConsumer<>(
            Service.merged(address, Map.of("group.id", "billing")),
            new StringDeserializer(),
            new StringDeserializer());
    consumer.subscribe(List.of("orders"));
    thread = new Thread(() -> run(database, acknowledgesFirst), "billing");
    thread.start();
  }

  /** Gives the orders that reached the database. */
  static Set<String> bill(Broker broker, boolean acknowledgesFirst) {
    Set<String> database = ConcurrentHashMap.newKeySet();
    try (var app =
        broker.application(address -> new ShareService(address, database, acknowledgesFirst))) {
      broker.group("billing").awaitStable(1);
      Planted.sendOrders(broker, 0, 1);
      broker.awaitIdle();
    }
    return database;
  }

  private void run(Set<String> database, boolean acknowledgesFirst) {
    try (consumer) {
      while (running) {
        var orders = consumer.poll(Duration.ofMillis(50));
        if (acknowledgesFirst) {
          consumer.commitSync();
        }
        orders.forEach(order -> database.add(order.key()));
      }
    }
  }

  @Override
  public void close() throws InterruptedException {
    running = false;
    thread.join();
  }
}
