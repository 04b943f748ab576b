package dev.embeddedbroker;

import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;

/** Runs a broker in a class loader of its own. */
final class OwnLoader {
  private OwnLoader() {}

  /** Closes the broker and the loader, and returns the classes that the loader was asked for. */
  static Set<String> serveOneRecord() throws Exception {
    Set<String> loaded = ConcurrentHashMap.newKeySet();
    List<URL> path = new ArrayList<>();
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
      path.add(Path.of(entry).toUri().toURL());
    }
    try (var loader =
        new URLClassLoader(path.toArray(URL[]::new), ClassLoader.getPlatformClassLoader()) {
          @Override
          protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            loaded.add(name);
            return super.loadClass(name, resolve);
          }
        }) {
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
    return loaded;
  }
}
