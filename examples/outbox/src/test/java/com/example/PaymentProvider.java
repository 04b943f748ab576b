package com.example;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** A stub that outlives every crash of the service, as the real provider does. */
class PaymentProvider implements AutoCloseable {
  private final HttpServer server;
  private final Set<String> keys = new HashSet<>();
  private final List<String> charges = new ArrayList<>();

  PaymentProvider() {
    try {
      server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    server.createContext("/charges", this::charge);
    server.start();
  }

  String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  synchronized List<String> charges() {
    return List.copyOf(charges);
  }

  synchronized void clear() {
    keys.clear();
    charges.clear();
  }

  @Override
  public void close() {
    server.stop(0);
  }

  private void charge(HttpExchange call) throws IOException {
    try (call) {
      String charge = new String(call.getRequestBody().readAllBytes(), UTF_8);
      String key = call.getRequestHeaders().getFirst("Idempotency-Key");
      synchronized (this) {
        if (key == null || keys.add(key)) {
          charges.add(charge);
        }
      }
      call.sendResponseHeaders(204, -1);
    }
  }
}
