package dev.embeddedbroker.simulator.internal;

import dev.embeddedbroker.simulator.internal.boot.WeakTable;
import java.io.Closeable;
import java.io.IOException;
import java.lang.reflect.Method;
import java.net.HttpURLConnection;
import java.net.SocketException;
import java.net.http.HttpRequest;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The steps of HTTP clients. The libraries are the user's, so they are asked by reflection. */
final class HttpSteps {
  /** {@code HttpURLConnection} hands out its one response many times. */
  private static final WeakTable<Optional<IOException>> ANSWERED = new WeakTable<>();

  private HttpSteps() {}

  static OutsideCalls.Ending begin(String client, Object target, @Nullable Object[] arguments)
      throws IOException, ReflectiveOperationException {
    Sandbox sandbox = Sandbox.current().orElse(null);
    if (sandbox == null) {
      return OutsideCalls.Ending.NOTHING;
    }
    return switch (client) {
      case "http.jdk" ->
          arguments[0] instanceof HttpRequest request
              ? later(sandbox, stepOf(request.method(), request.uri()))
              : OutsideCalls.Ending.NOTHING;
      case "http.url" -> once(sandbox, (HttpURLConnection) target);
      case "http.apache5" ->
          blocking(sandbox, stepOf(ask(arguments[1], "getMethod"), ask(arguments[1], "getPath")));
      case "http.apache4" ->
          blocking(
              sandbox,
              stepOf(
                  ask(arguments[1], "getRequestLine", "getMethod"),
                  ask(arguments[1], "getRequestLine", "getUri")));
      case "http.okhttp" ->
          blocking(
              sandbox, stepOf(ask(target, "request", "method"), ask(target, "request", "url")));
      default ->
          ReactorSteps.around(
              sandbox,
              stepOf(ask(target, "configuration", "method"), ask(target, "configuration", "uri")));
    };
  }

  /**
   * Parts of the path that look like ids are left out, so that the name is the same in each run.
   */
  static OutsideStep stepOf(@Nullable Object method, @Nullable Object address) {
    String path =
        Objects.toString(address, "").replaceFirst("^\\w+://[^/]*", "").replaceFirst("[?#].*", "");
    Stream<String> parts =
        Stream.of(path.split("/")).filter(part -> part.matches("[A-Za-z_-]+|v\\d+"));
    return new OutsideStep(
        "http",
        Stream.concat(Stream.of(String.valueOf(method)), parts).collect(Collectors.joining(".")));
  }

  static IOException reset() {
    return new SocketException("Connection reset (a fault of the search)");
  }

  static void answered(OutsideStep step) {
    if (!step.name().startsWith("GET") && !step.name().startsWith("HEAD")) {
      Effects.note(step);
    }
  }

  private static OutsideCalls.Ending blocking(Sandbox sandbox, OutsideStep step)
      throws IOException {
    if (sandbox.takes(step, false)) {
      throw reset();
    }
    return response -> {
      answered(step);
      if (sandbox.takes(step, true)) {
        if (response instanceof Closeable body) {
          body.close();
        }
        throw reset();
      }
      return response;
    };
  }

  private static OutsideCalls.Ending once(Sandbox sandbox, HttpURLConnection connection)
      throws IOException {
    Optional<IOException> earlier = ANSWERED.get(connection);
    if (earlier != null && earlier.isPresent()) {
      throw earlier.get();
    }
    if (earlier != null) {
      return OutsideCalls.Ending.NOTHING;
    }
    // Until the call has gone through, it counts as failed for those who ask again.
    ANSWERED.put(connection, Optional.of(reset()));
    OutsideCalls.Ending ending =
        blocking(sandbox, stepOf(connection.getRequestMethod(), connection.getURL()));
    ANSWERED.put(connection, Optional.empty());
    return response -> {
      ANSWERED.put(connection, Optional.of(reset()));
      Object given = ending.returned(response);
      ANSWERED.put(connection, Optional.empty());
      return given;
    };
  }

  private static OutsideCalls.Ending later(Sandbox sandbox, OutsideStep step) throws IOException {
    if (sandbox.takes(step, false)) {
      throw reset();
    }
    return future ->
        ((CompletableFuture<?>) Objects.requireNonNull(future))
            .thenCompose(
                response -> {
                  answered(step);
                  return sandbox
                      .takesOnBehalf(step, true)
                      .map(
                          fails ->
                              fails
                                  ? CompletableFuture.<Object>failedFuture(reset())
                                  : CompletableFuture.<Object>completedFuture(response))
                      .orElseGet(CompletableFuture::new);
                });
  }

  private static @Nullable Object ask(@Nullable Object start, String... methods)
      throws ReflectiveOperationException {
    Object answer = start;
    for (int i = 0; i < methods.length && answer != null; i++) {
      Method method = answer.getClass().getMethod(methods[i]);
      method.setAccessible(true);
      answer = method.invoke(answer);
    }
    return answer;
  }
}
