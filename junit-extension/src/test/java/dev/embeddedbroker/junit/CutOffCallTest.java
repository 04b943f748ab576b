package dev.embeddedbroker.junit;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.embeddedbroker.Broker;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.HttpURLConnection;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;

/** A test calls its own service over HTTP, and does not catch what a crash makes of that call. */
class CutOffCallTest {
  /** It remembers its orders only in memory, and hangs up on a question about any other. */
  static final class Shop implements AutoCloseable {
    private static volatile int port;

    private final Set<String> orders = new HashSet<>();
    private final KafkaProducer<String, String> producer;
    private final HttpServer server;

    Shop(Map<String, Object> config) {
      producer = new KafkaProducer<>(config, new StringSerializer(), new StringSerializer());
      try {
        server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      server.createContext("/", this::serve);
      server.start();
      port = server.getAddress().getPort();
    }

    private void serve(HttpExchange exchange) throws IOException {
      String path = exchange.getRequestURI().getPath();
      if (path.equals("/order")) {
        publish();
      } else if (path.equals("/status") && orders.isEmpty()) {
        throw new IllegalStateException("No such order");
      }
      exchange.sendResponseHeaders(204, -1);
      exchange.close();
      if (path.equals("/order-later")) {
        publish();
      }
    }

    private void publish() {
      orders.add("42");
      producer.send(new ProducerRecord<>("orders", "42", "tea"));
      producer.flush();
    }

    @Override
    public void close() {
      server.stop(0);
      producer.close();
    }
  }

  static void call(String path) throws IOException {
    var connection =
        (HttpURLConnection)
            URI.create("http://127.0.0.1:" + Shop.port + path).toURL().openConnection();
    try {
      assertThat(connection.getResponseCode()).isEqualTo(204);
    } finally {
      connection.disconnect();
    }
  }

  @EmbeddedBroker(topics = "orders")
  static class CutOff {
    @FaultTest(replay = "crash before write:orders#1", runs = 1)
    void test(Broker broker) throws IOException {
      try (var shop = broker.application(Shop::new)) {
        call("/order");
        assertThat(broker.topic("orders").records()).isNotEmpty();
      }
    }
  }

  @Test
  void runIsNotJudged() {
    assertThat(Run.of(CutOff.class).failure())
        .hasMessageContainingAll("shows nothing", "does not expect a call")
        .hasMessageNotContaining("@FaultTest(replay");
  }

  @EmbeddedBroker(topics = "orders")
  static class FailsOnceHealed {
    @FaultTest(replay = "crash after write:orders#1")
    void test(Broker broker) throws IOException {
      broker.application(Shop::new);
      call("/order-later");
      broker.topic("orders").awaitRecords(1);
      call("/status");
    }
  }

  @Test
  void callThatFailsAfterTheCrashHasHealedIsAFinding() {
    assertThat(Run.of(FailsOnceHealed.class).failure())
        .hasMessageContainingAll("SocketException", "@FaultTest(replay");
  }
}
