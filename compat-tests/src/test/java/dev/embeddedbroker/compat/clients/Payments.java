package dev.embeddedbroker.compat.clients;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import dev.embeddedbroker.junit.FaultTest;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.errors.WakeupException;
import org.apache.kafka.common.serialization.StringDeserializer;

/**
 * Two searches for {@link PagesIT} to show, of a consumer that calls a payment service. One fails.
 */
@EmbeddedBroker(topics = "orders")
class Payments {
  private static final List<String> ORDERS = List.of("<b>ann</b>", "<img src=x>");

  @FaultTest(replay = "crash after http:POST.charges#1")
  void chargesOnce(Broker broker) throws IOException {
    assertThat(charges(broker)).containsExactlyInAnyOrderElementsOf(ORDERS);
  }

  @FaultTest(runs = 4)
  void chargesAtLeastOnce(Broker broker) throws IOException {
    assertThat(charges(broker)).containsAll(ORDERS);
  }

  private static List<String> charges(Broker broker) throws IOException {
    List<String> charges = new CopyOnWriteArrayList<>();
    HttpServer bank =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    bank.createContext(
        "/",
        exchange -> {
          try (exchange) {
            charges.add(
                new String(exchange.getRequestBody().readAllBytes(), StandardCharsets.UTF_8));
            exchange.sendResponseHeaders(204, -1);
          }
        });
    bank.start();
    URI uri = URI.create("http://localhost:" + bank.getAddress().getPort() + "/charges");
    ORDERS.forEach(key -> broker.topic("orders").send(key, "tea"));
    try (var app = broker.application(config -> start(config, uri))) {
      broker.group("payments").awaitCaughtUp();
    } finally {
      bank.stop(0);
    }
    return charges;
  }

  private static AutoCloseable start(Map<String, Object> address, URI bank) {
    Map<String, Object> config = new HashMap<>(address);
    config.putAll(Map.of("group.id", "payments", "auto.offset.reset", "earliest"));
    var consumer = new KafkaConsumer<>(config, new StringDeserializer(), new StringDeserializer());
    Thread worker =
        new Thread(
            () -> {
              try (consumer) {
                consumer.subscribe(List.of("orders"));
                while (true) {
                  consumer.poll(Duration.ofSeconds(1)).forEach(order -> charge(bank, order.key()));
                }
              } catch (WakeupException closed) {
                return;
              }
            },
            "payments");
    worker.start();
    return () -> {
      consumer.wakeup();
      worker.join();
    };
  }

  private static void charge(URI bank, String key) {
    while (true) {
      try {
        HttpURLConnection call = (HttpURLConnection) bank.toURL().openConnection();
        call.setDoOutput(true);
        call.getOutputStream().write(key.getBytes(StandardCharsets.UTF_8));
        if (call.getResponseCode() == 204) {
          return;
        }
      } catch (IOException unknown) {
        System.out.println("Charging again after " + unknown);
      }
    }
  }
}
