package dev.embeddedbroker.standalone.internal.process;

import dev.embeddedbroker.BrokerClock;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One instance of an application. If it exits with an error it is started again, as in production,
 * where giving up is a sound way to recover.
 */
public final class Supervisor implements AutoCloseable {
  static final boolean IS_WINDOWS = System.getProperty("os.name").startsWith("Windows");

  private static final int MOST_RESTARTS = 5;
  // Past the usual session and transaction of the process that has gone.
  private static final Duration ABSENCE = Duration.ofSeconds(71);

  private final List<String> command;
  private final Map<String, String> environment;
  private final ApplicationLog log;
  private final BrokerClock clock;
  private @Nullable Child child;
  private int restarts;

  public Supervisor(
      String commandLine, Map<String, String> environment, ApplicationLog log, BrokerClock clock) {
    this.command =
        IS_WINDOWS ? List.of("cmd", "/c", commandLine) : List.of("sh", "-c", commandLine);
    this.environment = environment;
    this.log = log;
    this.clock = clock;
    start();
  }

  @Override
  public synchronized void close() {
    if (child != null) {
      child.close();
      child = null;
    }
  }

  private synchronized void start() {
    try {
      child = Child.start(log.output.of(new ProcessBuilder(command)), environment);
      child.process().onExit().thenAcceptAsync(this::exited);
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot start the application: " + e.getMessage(), e);
    }
  }

  private synchronized void exited(Process process) {
    if (child == null) {
      return;
    }
    log.exited(process.exitValue());
    if (process.exitValue() != 0 && restarts++ < MOST_RESTARTS) {
      child.close();
      clock.advance(ABSENCE);
      start();
    }
  }
}
