package dev.embeddedbroker.registry.internal;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.embeddedbroker.Fault;
import dev.embeddedbroker.internal.hooks.RegistryHost;
import dev.embeddedbroker.internal.shared.text.Urls;
import dev.embeddedbroker.registry.internal.format.Format;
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
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;

/**
 * The registry of one broker, on the JDK's HTTP server. The broker finds this class by its name.
 *
 * <p>It switches on the shape of a path, because it has to give Confluent's errors.
 */
public final class RegistryServer implements RegistryHost {
  private static final String FOLLOWED_VERSION = "8.3.1";

  private final Store store = new Store();
  private final SchemaFiles files = new SchemaFiles(store);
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
  private volatile Supplier<String> clusterId = () -> "";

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
    synchronized (store) {
      return files.register(subject, file).id();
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
    Optional<Version> version = named(bytes);
    byte[] payload = new byte[bytes.remaining()];
    bytes.get(payload);
    return version.map(
        found -> {
          try {
            return found.schema().parsed.decode(payload) + " (schema " + found.id() + ")";
          } catch (IOException | RuntimeException | VirtualMachineError e) {
            return "Does not fit schema " + found.id() + ": " + Format.cause(e);
          }
        });
  }

  @Override
  public Optional<Integer> idIn(ByteBuffer bytes) {
    return named(bytes).map(Version::id);
  }

  @Override
  public void setClusterId(Supplier<String> source) {
    clusterId = source;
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
    synchronized (store) {
      List<Runnable> parts = List.of(store.checkpoint(), files.checkpoint());
      return () -> {
        synchronized (store) {
          parts.forEach(Runnable::run);
        }
      };
    }
  }

  @Override
  public Optional<String> reuse(String subject, int id) {
    synchronized (store) {
      try {
        new Subject(store, subject, false).reuse(id);
        return Optional.empty();
      } catch (ApiError e) {
        return Optional.ofNullable(e.getMessage());
      }
    }
  }

  @Override
  public List<String> formerSubjects() {
    synchronized (store) {
      return store.retired.subjects();
    }
  }

  @Override
  public void close() {
    removeFaults();
    server.stop(0);
    threads.shutdownNow();
  }

  /** Reads the id or the GUID that the bytes begin with. */
  private Optional<Version> named(ByteBuffer bytes) {
    int kind = bytes.hasRemaining() ? bytes.get() : -1;
    synchronized (store) {
      if (kind == 0 && bytes.remaining() >= Integer.BYTES) {
        return store.ids.withId(bytes.getInt());
      }
      return kind == 1 && bytes.remaining() >= 2 * Long.BYTES
          ? store.ids.withGuid(new UUID(bytes.getLong(), bytes.getLong()))
          : Optional.empty();
    }
  }

  private Object answer(RestCall call) {
    // The broker's thread takes the lock for a report, so it must not be asked under that lock.
    if (call.shape().equals("GET v1 metadata _")) {
      return aboutServer(call.path().get(2));
    }
    synchronized (store) {
      return new RestApi(store, call).answer();
    }
  }

  private Object aboutServer(String what) {
    return switch (what) {
      case "id" -> {
        var clusters =
            Map.of("kafka-cluster", clusterId.get(), "schema-registry-cluster", "schema-registry");
        yield Map.of("scope", Map.of("path", List.of(), "clusters", clusters));
      }
      case "version" -> Map.of("version", FOLLOWED_VERSION, "commitId", "embedded-broker");
      case "deployment" -> Map.of("attributes", List.of());
      default -> throw new ApiError(404, "This registry does not serve GET /v1/metadata/" + what);
    };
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
        send(exchange, 200, answer(call));
      } catch (ApiError e) {
        send(
            exchange,
            e.status(),
            Map.of("error_code", e.code, "message", String.valueOf(e.getMessage())));
      } catch (RuntimeException | StackOverflowError | LinkageError e) {
        send(
            exchange,
            500,
            Map.of("error_code", 500, "message", "The registry failed: " + Format.cause(e)));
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
