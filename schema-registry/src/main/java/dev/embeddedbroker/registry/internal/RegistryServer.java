package dev.embeddedbroker.registry.internal;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.embeddedbroker.Fault;
import dev.embeddedbroker.internal.payload.RegistryHost;
import dev.embeddedbroker.internal.text.Urls;
import dev.embeddedbroker.registry.internal.format.Trees;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/**
 * The registry of one broker, on the JDK's HTTP server. The broker finds this class by its name.
 */
public final class RegistryServer implements RegistryHost {
  private final Subjects subjects = new Subjects();
  private final SchemaFiles files = new SchemaFiles(subjects);
  private final List<RegistryFault> faults = new CopyOnWriteArrayList<>();
  private final ExecutorService threads =
      Executors.newCachedThreadPool(
          work -> {
            Thread thread = new Thread(work, "embedded-broker-registry");
            thread.setDaemon(true);
            return thread;
          });
  private final Duration timeout;
  private final HttpServer server;
  private final String url;

  public RegistryServer(InetSocketAddress address, Duration timeout) {
    this.timeout = timeout;
    try {
      server = HttpServer.create(address, 0);
    } catch (IOException e) {
      throw new UncheckedIOException(
          "The schema registry cannot listen on port " + address.getPort() + ": " + e.getMessage(),
          e);
    }
    url = Urls.of(address, server.getAddress().getPort());
    server.setExecutor(threads);
    server.createContext("/", this::serve);
    // Its own thread is a daemon only if the one that starts it is.
    CompletableFuture.runAsync(server::start, threads).join();
  }

  @Override
  public String url() {
    return url;
  }

  @Override
  public int register(String subject, Path file) {
    synchronized (subjects) {
      return files.register(subject, file, List.of()).id();
    }
  }

  @Override
  public Fault failWith(int status) {
    return failWith(status, Integer.MAX_VALUE);
  }

  @Override
  public Fault failWith(int status, int times) {
    if (status < 400 || status > 599 || times < 1) {
      throw new IllegalArgumentException(
          "A fault needs an HTTP status from 400 to 599 and at least 1 hit, not "
              + status
              + " and "
              + times);
    }
    return arm(status, times);
  }

  @Override
  public Fault stall() {
    return arm(RegistryFault.STALL, Integer.MAX_VALUE);
  }

  @Override
  public Optional<String> decode(ByteBuffer bytes) {
    if (bytes.remaining() < 1 + Integer.BYTES || bytes.get() != 0) {
      return Optional.empty();
    }
    int id = bytes.getInt();
    byte[] payload = new byte[bytes.remaining()];
    bytes.get(payload);
    Optional<Subjects.Schema> schema;
    synchronized (subjects) {
      schema = subjects.withId(id);
    }
    return schema.map(
        found -> {
          try {
            return found.parsed().decode(payload) + " (schema " + id + ")";
          } catch (IOException | RuntimeException | VirtualMachineError e) {
            return "Does not fit schema " + id + ": " + e;
          }
        });
  }

  @Override
  public List<String> takeMissedFaults() {
    return faults.stream()
        .filter(RegistryFault::wasMissed)
        .map(
            fault ->
                "The fault <"
                    + fault
                    + "> never hit, so the test did not go through it. Clients cache schemas, and ask only once for each. If it need not hit, call optional() on it.")
        .toList();
  }

  @Override
  public void removeFaults() {
    faults.forEach(RegistryFault::remove);
  }

  @Override
  public Runnable checkpoint() {
    synchronized (subjects) {
      List<Runnable> parts = List.of(subjects.checkpoint(), files.checkpoint());
      return () -> {
        synchronized (subjects) {
          parts.forEach(Runnable::run);
        }
      };
    }
  }

  @Override
  public Optional<String> reuse(String subject, int id) {
    synchronized (subjects) {
      try {
        subjects.reuse(subject, id);
        return Optional.empty();
      } catch (ApiError e) {
        return Optional.ofNullable(e.getMessage());
      }
    }
  }

  @Override
  public List<String> formerSubjects() {
    synchronized (subjects) {
      return subjects.formerSubjects();
    }
  }

  @Override
  public void close() {
    removeFaults();
    server.stop(0);
    threads.shutdownNow();
  }

  private Fault arm(int status, int times) {
    RegistryFault fault = new RegistryFault(status, times, timeout);
    faults.add(fault);
    return fault;
  }

  private void serve(HttpExchange exchange) throws IOException {
    try (exchange) {
      try {
        RestCall call = RestCall.of(exchange);
        applyFaults();
        Object answer;
        synchronized (subjects) {
          answer = new RestApi(subjects, call).answer();
        }
        send(exchange, 200, answer);
      } catch (ApiError e) {
        send(
            exchange,
            e.status(),
            Map.of("error_code", e.code, "message", String.valueOf(e.getMessage())));
      } catch (RuntimeException | StackOverflowError | LinkageError e) {
        send(exchange, 500, Map.of("error_code", 500, "message", "The registry failed: " + e));
      }
    } catch (InterruptedException closing) {
      Thread.currentThread().interrupt();
    }
  }

  private void applyFaults() throws InterruptedException {
    for (RegistryFault fault : faults) {
      if (fault.hit() && fault.status != RegistryFault.STALL) {
        throw new ApiError(fault.status, "A test has caused this fault: " + fault);
      }
    }
  }

  private static void send(HttpExchange exchange, int status, Object answer) throws IOException {
    byte[] bytes =
        answer instanceof String text
            ? text.getBytes(StandardCharsets.UTF_8)
            : Trees.MAPPER.writeValueAsBytes(answer);
    exchange.getResponseHeaders().set("Content-Type", "application/vnd.schemaregistry.v1+json");
    // On a connection that stays open, the JDK's server meets Nagle's delay of 40 ms.
    exchange.getResponseHeaders().set("Connection", "close");
    exchange.sendResponseHeaders(status, bytes.length);
    exchange.getResponseBody().write(bytes);
    exchange.getResponseBody().flush();
    // A client that is still sending would get a reset in place of the refusal.
    exchange.getRequestBody().readNBytes(16 << 20);
  }
}
