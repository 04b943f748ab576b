package dev.embeddedbroker.kit.internal.remote;

import dev.embeddedbroker.Application;
import dev.embeddedbroker.internal.shared.handle.Closeables;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** An {@link Application} on real Kafka, where it can be restarted but not crashed. */
final class RemoteApplication implements Application {
  private final RemoteBroker broker;
  private final Function<Map<String, Object>, ? extends AutoCloseable> starter;
  private Optional<AutoCloseable> running = Optional.empty();
  private boolean closed;

  RemoteApplication(
      RemoteBroker broker, Function<Map<String, Object>, ? extends AutoCloseable> starter) {
    this.broker = broker;
    this.starter = starter;
  }

  @Override
  public void crash() {
    throw broker.embeddedOnly("Application.crash()");
  }

  @Override
  public synchronized void restart() {
    if (closed) {
      throw new IllegalStateException("The application has been closed");
    }
    stop();
    running = Optional.of(starter.apply(broker.clientConfig()));
  }

  @Override
  public synchronized void close() {
    closed = true;
    stop();
  }

  private void stop() {
    Optional<AutoCloseable> last = running;
    running = Optional.empty();
    Closeables.closeApplication(last);
  }
}
