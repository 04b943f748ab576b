package dev.embeddedbroker;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.function.UnaryOperator;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.WakeupException;
import org.apache.kafka.common.serialization.StringDeserializer;

/** An application that assigns itself "orders", never commits, and writes to "invoices". */
final class Assigned implements AutoCloseable {
  final CountDownLatch working = new CountDownLatch(1);
  private final CompletableFuture<KafkaConsumer<String, String>> started =
      new CompletableFuture<>();
  private final CompletableFuture<Void> done;

  Assigned(Broker broker, long startMillis, UnaryOperator<String> handler, Object... settings) {
    Map<String, Object> config = Clients.config(broker, settings);
    config.putIfAbsent("auto.offset.reset", "earliest");
    done =
        CompletableFuture.runAsync(
            () -> {
              Stage.after(startMillis, "");
              run(broker, config, handler);
            },
            task -> new Thread(task, "assigned").start());
  }

  private void run(Broker broker, Map<String, Object> config, UnaryOperator<String> handler) {
    try (var consumer =
            new KafkaConsumer<>(config, new StringDeserializer(), new StringDeserializer());
        var producer = Clients.producer(broker)) {
      started.complete(consumer);
      consumer.assign(List.of(new TopicPartition("orders", 0)));
      while (true) {
        for (var record : consumer.poll(Duration.ofSeconds(1))) {
          working.countDown();
          producer.send(new ProducerRecord<>("invoices", handler.apply(record.value())));
        }
      }
    } catch (WakeupException stopped) {
      return;
    }
  }

  @Override
  public void close() {
    started.join().wakeup();
    done.join();
  }
}
