package dev.embeddedbroker.junit.internal.spring;

import dev.embeddedbroker.Broker;
import java.io.UncheckedIOException;
import java.net.BindException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** Knows whose context holds a port, which it does for as long as Spring caches that context. */
final class FixedPorts {
  private static final Map<String, String> CLASS_BY_PORT = new ConcurrentHashMap<>();

  private FixedPorts() {}

  /** Returns what to run when the broker has closed. */
  static Runnable note(Broker broker, Class<?> testClass) {
    portsOf(broker).forEach(port -> CLASS_BY_PORT.put(port, testClass.getName()));
    return () -> portsOf(broker).forEach(port -> CLASS_BY_PORT.remove(port, testClass.getName()));
  }

  static RuntimeException explain(UncheckedIOException failure) {
    String message = String.valueOf(failure.getMessage());
    return CLASS_BY_PORT.entrySet().stream()
        .filter(held -> failure.getCause() instanceof BindException)
        .filter(held -> message.contains(held.getKey() + ":"))
        .findFirst()
        .<RuntimeException>map(
            held ->
                new IllegalArgumentException(
                    message
                        + ". The broker of "
                        + held.getValue()
                        + " has that port, because Spring keeps that class's context in its cache."
                        + " Leave the port out, or give both classes the same configuration so that"
                        + " they share a context, or put @DirtiesContext on both",
                    failure))
        .orElse(failure);
  }

  private static Stream<String> portsOf(Broker broker) {
    return Stream.of(broker.bootstrapServers().split(","))
        .map(address -> address.substring(address.lastIndexOf(':')));
  }
}
