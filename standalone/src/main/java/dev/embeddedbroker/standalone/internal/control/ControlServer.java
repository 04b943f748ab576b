package dev.embeddedbroker.standalone.internal.control;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.embeddedbroker.Broker;
import dev.embeddedbroker.internal.text.Urls;
import dev.embeddedbroker.internal.text.Words;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Serves the control API and the live report. */
public final class ControlServer implements AutoCloseable {
  private static final int MOST_BYTES = 16 << 20;
  private static final String POLICY =
      "default-src 'none'; style-src 'unsafe-inline'; script-src 'self'; connect-src 'self'; img-src data:; frame-ancestors 'none'";

  private final List<Operation> operations =
      Stream.of(
              BrokerOperations.all(),
              TopicOperations.all(),
              GroupOperations.all(),
              FaultOperations.all())
          .flatMap(List::stream)
          .toList();
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final Brokers brokers;
  private final Guard guard;
  private final HttpServer server;
  private final String url;

  public ControlServer(
      InetSocketAddress address, String token, String advertisedHost, Brokers brokers) {
    if (token.isBlank() && !address.getAddress().isLoopbackAddress()) {
      throw new IllegalArgumentException(
          "Beyond loopback the control API needs a token. Set EMBEDDEDBROKER_CONTROL_TOKEN, or give --control-token");
    }
    this.brokers = brokers;
    guard =
        new Guard(
            token,
            Stream.of(address.getHostString(), advertisedHost)
                .filter(name -> !name.isEmpty())
                .map(name -> name.toLowerCase(Locale.ROOT))
                .collect(Collectors.toSet()));
    // Otherwise each answer on a kept connection waits 40 ms.
    System.setProperty("sun.net.httpserver.nodelay", "true");
    try {
      server = HttpServer.create(address, 0);
    } catch (IOException e) {
      throw new UncheckedIOException(
          "The control API cannot listen on port " + address.getPort() + ": " + e.getMessage(), e);
    }
    url = Urls.of(address, server.getAddress().getPort());
    server.setExecutor(threads);
    server.createContext("/", this::handle);
    server.start();
  }

  /** Makes it the broker that paths with no prefix are about. */
  public void serve(Broker main) {
    brokers.setMain(main);
  }

  public String url() {
    return url;
  }

  public Brokers brokers() {
    return brokers;
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
  }

  private void handle(HttpExchange exchange) throws IOException {
    try (exchange) {
      try {
        guard.check(exchange);
        route(exchange);
      } catch (RuntimeException | AssertionError e) {
        int status = statusOf(e);
        sendJson(
            exchange,
            status,
            Map.of("error", status == 500 ? e.toString() : String.valueOf(e.getMessage())));
        // A client that is still sending would get a reset in place of the refusal.
        exchange.getRequestBody().readNBytes(MOST_BYTES);
      }
    }
  }

  private void route(HttpExchange exchange) throws IOException {
    List<String> whole = Urls.segments(exchange.getRequestURI());
    String method = exchange.getRequestMethod();
    boolean prefixed = whole.size() > 2 && whole.get(0).equals("brokers");
    List<String> path = prefixed ? whole.subList(2, whole.size()) : whole;
    String root = "http://" + exchange.getRequestHeaders().getFirst("Host");
    if (method.equals("GET") && (path.isEmpty() || path.equals(List.of("live.js")))) {
      try (InputStream in =
          Objects.requireNonNull(
              getClass().getResourceAsStream(path.isEmpty() ? "live.html" : "live.js"))) {
        send(exchange, 200, path.isEmpty() ? "text/html" : "text/javascript", in.readAllBytes());
      }
    } else if (method.equals("GET") && path.equals(List.of("openapi.json"))) {
      sendJson(
          exchange,
          200,
          OpenApi.of(operations, prefixed ? root + "/brokers/" + whole.get(1) : root));
    } else {
      Operation operation = find(method, path);
      byte[] body = exchange.getRequestBody().readNBytes(MOST_BYTES + 1);
      if (body.length > MOST_BYTES) {
        throw new HttpError(413, "A body may have at most 16 MB");
      }
      ObjectNode fields = Request.fieldsOf(operation, Urls.query(exchange.getRequestURI()), body);
      sendJson(
          exchange,
          200,
          operation
              .action()
              .apply(
                  new Request(
                      brokers,
                      brokers.get(prefixed ? whole.get(1) : Brokers.MAIN),
                      root,
                      operation.match(path).orElseThrow(),
                      fields,
                      body)));
    }
  }

  private Operation find(String method, List<String> path) {
    List<Operation> here =
        operations.stream().filter(each -> each.match(path).isPresent()).toList();
    String given = Words.plain("/" + String.join("/", path));
    if (here.isEmpty()) {
      throw new HttpError(404, "There is no " + given + ". /openapi.json lists the calls");
    }
    return here.stream()
        .filter(each -> each.method().equals(method))
        .findFirst()
        .orElseThrow(
            () ->
                new HttpError(
                    405,
                    given + " takes " + here.stream().map(Operation::method).distinct().toList()));
  }

  private static int statusOf(Throwable failure) {
    if (failure instanceof HttpError error) {
      return error.status;
    }
    if (failure instanceof AssertionError) {
      return 422;
    }
    return failure instanceof IllegalArgumentException
        ? 400
        : failure instanceof IllegalStateException || failure instanceof UncheckedIOException
            ? 409
            : 500;
  }

  private static void sendJson(HttpExchange exchange, int status, Object answer)
      throws IOException {
    send(exchange, status, "application/json", Request.JSON.writeValueAsBytes(answer));
  }

  private static void send(HttpExchange exchange, int status, String type, byte[] bytes)
      throws IOException {
    Map.of(
            "Content-Type",
            type + "; charset=utf-8",
            "Content-Security-Policy",
            POLICY,
            "X-Content-Type-Options",
            "nosniff",
            "Cache-Control",
            "no-store")
        .forEach(exchange.getResponseHeaders()::set);
    boolean head = exchange.getRequestMethod().equals("HEAD");
    exchange.sendResponseHeaders(status, head ? -1 : bytes.length);
    if (!head) {
      exchange.getResponseBody().write(bytes);
      exchange.getResponseBody().flush();
    }
  }
}
