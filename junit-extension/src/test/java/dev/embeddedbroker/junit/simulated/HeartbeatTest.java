package dev.embeddedbroker.junit.simulated;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

@EmbeddedBroker(skipIdleTime = true)
class HeartbeatTest {
  private final List<String> calls = new CopyOnWriteArrayList<>();
  private final AtomicInteger unpaid = new AtomicInteger();

  @Test
  void aKnownHeartbeatKeepsNoWaitGoingAndWorkBesideItStillDoes(Broker broker) throws Exception {
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          calls.add(exchange.getRequestURI().getPath());
          exchange.sendResponseHeaders(200, -1);
          exchange.close();
        });
    server.start();
    String address = "http://127.0.0.1:" + server.getAddress().getPort();
    Callable<Boolean> turn =
        () -> post(address + "/renew") && unpaid.getAndDecrement() > 0 && post(address + "/pay");
    try (var app = broker.application(config -> everySecond(turn))) {
      broker.awaitIdle();
      assertThat(calls).hasSizeGreaterThan(400);

      calls.clear();
      unpaid.set(30);
      broker.awaitIdle();
      assertThat(calls).hasSizeLessThan(200).filteredOn("/pay"::equals).hasSize(30);
    } finally {
      server.stop(0);
    }
  }

  private static AutoCloseable everySecond(Callable<?> turn) {
    var timer = Executors.newSingleThreadScheduledExecutor();
    timer.scheduleWithFixedDelay(() -> new FutureTask<>(turn).run(), 1, 1, TimeUnit.SECONDS);
    return timer::shutdownNow;
  }

  private static boolean post(String url) throws Exception {
    var call = (HttpURLConnection) URI.create(url).toURL().openConnection();
    call.setRequestMethod("POST");
    return call.getResponseCode() == 200;
  }
}
