package dev.embeddedbroker.junit.internal.engine;

import dev.embeddedbroker.junit.internal.worker.Message;
import dev.embeddedbroker.junit.internal.worker.Worker;
import dev.embeddedbroker.junit.internal.worker.WorkerCommand;
import dev.embeddedbroker.kit.internal.targets.TargetSettings;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Collectors;
import org.junit.platform.engine.ConfigurationParameters;

/**
 * Starts workers, and keeps those that are free, with their warm code and their cached contexts.
 */
final class Workers implements AutoCloseable {
  final ConfigurationParameters parameters;

  private final Class<?> jupiter;
  private final Queue<Worker> free = new ConcurrentLinkedQueue<>();

  Workers(ConfigurationParameters parameters, Class<?> jupiter) {
    this.parameters = parameters;
    this.jupiter = jupiter;
  }

  /** Returns a worker that has been told to run the tests. */
  Worker take(Class<?> testClass, List<Mirror> tests) {
    Optional<String> debugPort =
        new TargetSettings(parameters::get, System::getenv).get("worker.debug");
    if (debugPort.filter(port -> !port.matches("\\d{1,5}")).isPresent()) {
      throw new IllegalArgumentException(
          "embeddedbroker.worker.debug is \""
              + debugPort.get()
              + "\", but must be a port, such as 5005");
    }
    Worker worker =
        Objects.requireNonNullElseGet(
            free.poll(), () -> Worker.start(new WorkerCommand(testClass, jupiter, debugPort)));
    Map<String, String> configured = new HashMap<>();
    parameters
        .keySet()
        .forEach(name -> parameters.get(name).ifPresent(value -> configured.put(name, value)));
    Map<String, String> properties = new HashMap<>();
    System.getProperties()
        .stringPropertyNames()
        .forEach(name -> properties.put(name, System.getProperty(name, "")));
    worker.send(
        new Message.Execute(
            tests.stream().map(test -> test.inWorker).toList(),
            tests.stream()
                .filter(test -> test.role == Mirror.Role.SEARCH)
                .map(test -> test.inWorker)
                .collect(Collectors.toSet()),
            configured,
            properties));
    return worker;
  }

  void giveBack(Worker worker) {
    free.add(worker);
  }

  @Override
  public void close() {
    free.forEach(Worker::close);
  }
}
