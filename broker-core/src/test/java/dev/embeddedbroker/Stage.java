package dev.embeddedbroker;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import org.apache.kafka.clients.consumer.CommitFailedException;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.errors.WakeupException;
import org.apache.kafka.common.serialization.StringDeserializer;

/** One listener of an application, with a thread of its own and clients at Kafka's defaults. */
final class Stage implements AutoCloseable {
  final List<String> seen = new CopyOnWriteArrayList<>();
  private final CompletableFuture<Void> done;
  private final KafkaConsumer<String, String> consumer;

  /**
   * It sends what the handler returns to the output topic, and commits without waiting for that.
   */
  Stage(
      Broker broker,
      String group,
      String input,
      String output,
      UnaryOperator<String> handler,
      Object... settings) {
    Map<String, Object> config = Clients.config(broker, settings);
    config.put("group.id", group);
    consumer = new KafkaConsumer<>(config, new StringDeserializer(), new StringDeserializer());
    done =
        CompletableFuture.runAsync(
            () -> run(broker, input, output, handler), task -> new Thread(task, group).start());
  }

  static Stage reading(Broker broker, String group, String input, Object... settings) {
    return new Stage(broker, group, input, "unused", value -> null, settings);
  }

  /** Stands for work that takes real time. */
  static String after(long millis, String result) {
    return new CompletableFuture<String>()
        .completeOnTimeout(result, millis, TimeUnit.MILLISECONDS)
        .join();
  }

  private void run(Broker broker, String input, String output, UnaryOperator<String> handler) {
    try (consumer;
        var producer = Clients.producer(broker)) {
      consumer.subscribe(List.of(input), new IdleListener());
      while (true) {
        var records = consumer.poll(Duration.ofSeconds(1));
        for (var record : records) {
          seen.add(record.value());
          Optional.ofNullable(handler.apply(record.value()))
              .ifPresent(result -> producer.send(new ProducerRecord<>(output, result)));
        }
        try {
          if (!records.isEmpty()) {
            consumer.commitSync();
          }
        } catch (CommitFailedException evicted) {
          continue;
        }
      }
    } catch (WakeupException stopped) {
      return;
    }
  }

  @Override
  public void close() {
    consumer.wakeup();
    done.join();
  }
}
