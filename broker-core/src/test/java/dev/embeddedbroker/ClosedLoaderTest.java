package dev.embeddedbroker;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;

/** Some frameworks give each test class a loader of its own, and close it. */
class ClosedLoaderTest {
  @Test
  void brokerOfAClosedLoaderFailsNoLaterConsumer() throws Exception {
    List<URL> path = new ArrayList<>();
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
      path.add(Path.of(entry).toUri().toURL());
    }
    try (var loader =
        new URLClassLoader(path.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
      Class<?> type = loader.loadClass(Broker.class.getName());
      Object builder = type.getMethod("builder").invoke(null);
      try (var broker = (AutoCloseable) builder.getClass().getMethod("start").invoke(builder);
          var producer =
              new KafkaProducer<>(
                  Map.of("bootstrap.servers", type.getMethod("bootstrapServers").invoke(broker)),
                  new StringSerializer(),
                  new StringSerializer())) {
        producer.send(new ProducerRecord<>("orders", "tea")).get();
      }
    }

    try (Broker broker = Broker.builder().start();
        var consumer =
            new KafkaConsumer<>(
                broker.clientConfig(), new StringDeserializer(), new StringDeserializer())) {
      broker.topic("orders").send("42", "tea");
      consumer.assign(List.of(new TopicPartition("orders", 0)));
      consumer.seekToBeginning(consumer.assignment());
      var records = CompletableFuture.supplyAsync(() -> consumer.poll(Duration.ofSeconds(30)));
      assertThat(records.get()).hasSize(1);
    }
  }
}
