package dev.embeddedbroker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.errors.UnsupportedCompressionTypeException;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;

/** Runs a broker in a class loader that has none of the codec libraries. */
class MissingCodecTest {
  private static final Map<String, String> ARTIFACTS =
      Map.of(
          "snappy",
          "org.xerial.snappy:snappy-java",
          "lz4",
          "at.yawk.lz4:lz4-java",
          "zstd",
          "com.github.luben:zstd-jni");

  @Test
  void producerIsToldWhichArtifactIsMissing() throws Exception {
    var constructor = new WithoutCodecs().loadClass(Isolated.class.getName()).getConstructor();
    try (AutoCloseable broker = (AutoCloseable) constructor.newInstance()) {
      ARTIFACTS.forEach(
          (codec, artifact) -> {
            assertThatThrownBy(() -> send(broker, "plain", codec))
                .hasCauseInstanceOf(UnsupportedCompressionTypeException.class)
                .hasMessageContaining(artifact);
            assertThatThrownBy(() -> send(broker, codec, "none"))
                .hasCauseInstanceOf(UnsupportedCompressionTypeException.class)
                .hasMessageContaining(artifact);
          });
      assertThat(send(broker, "plain", "gzip").offset()).isZero();
    }
  }

  private static RecordMetadata send(AutoCloseable broker, String topic, String codec)
      throws Exception {
    Map<String, Object> config =
        Map.of("bootstrap.servers", broker.toString(), "compression.type", codec);
    try (var producer =
        new KafkaProducer<>(config, new StringSerializer(), new StringSerializer())) {
      return producer.send(new ProducerRecord<>(topic, "value")).get();
    }
  }

  /** A broker behind types that both class loaders share. */
  public static final class Isolated implements AutoCloseable {
    private final Broker broker =
        Broker.builder()
            .topic("snappy", 1, Map.of("compression.type", "snappy"))
            .topic("lz4", 1, Map.of("compression.type", "lz4"))
            .topic("zstd", 1, Map.of("compression.type", "zstd"))
            .start();

    @Override
    public String toString() {
      return broker.bootstrapServers();
    }

    @Override
    public void close() {
      broker.close();
    }
  }

  private static final class WithoutCodecs extends ClassLoader {
    WithoutCodecs() {
      super(MissingCodecTest.class.getClassLoader());
    }

    @Override
    protected synchronized Class<?> loadClass(String name, boolean resolve)
        throws ClassNotFoundException {
      if (Stream.of("org.xerial.", "net.jpountz.", "com.github.luben.")
          .anyMatch(name::startsWith)) {
        throw new ClassNotFoundException(name);
      }
      if (!name.startsWith("dev.embeddedbroker.") && !name.startsWith("org.apache.kafka.")) {
        return super.loadClass(name, resolve);
      }
      Class<?> loaded = findLoadedClass(name);
      if (loaded != null) {
        return loaded;
      }
      try (InputStream file = getResourceAsStream(name.replace('.', '/') + ".class")) {
        byte[] bytes = file.readAllBytes();
        return defineClass(name, bytes, 0, bytes.length);
      } catch (IOException e) {
        throw new ClassNotFoundException(name, e);
      }
    }
  }
}
