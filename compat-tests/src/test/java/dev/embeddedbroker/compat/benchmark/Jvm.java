package dev.embeddedbroker.compat.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A child JVM with default flags and this class path, which runs {@link Agent}. */
final class Jvm implements AutoCloseable {
  private static final Duration QUIET_FOR = Duration.ofMillis(50);
  private static final Duration MOST_SETTLING = Duration.ofMillis(500);

  private final Process process;
  private final PrintStream commands;

  Jvm(String... flags) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of(flags));
    command.add("-D" + ContainerKafka.IMAGE_PROPERTY + "=" + ContainerKafka.image());
    command.add(Agent.class.getName());
    ProcessBuilder builder = new ProcessBuilder(command);
    builder.environment().put("CLASSPATH", System.getProperty("java.class.path"));
    try {
      process = builder.redirectError(ProcessBuilder.Redirect.INHERIT).start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    commands = new PrintStream(process.getOutputStream(), true, UTF_8);
  }

  /** Runs one command as the first thing that a JVM does. */
  static Readings fresh(Object... command) {
    try (Jvm jvm = new Jvm()) {
      return jvm.ask(command);
    }
  }

  Readings ask(Object... command) {
    String line = Stream.of(command).map(String::valueOf).collect(Collectors.joining(" "));
    commands.println(line);
    return process
        .inputReader(UTF_8)
        .lines()
        .filter(reply -> reply.startsWith(Agent.REPLY))
        .map(reply -> Readings.decode(reply.substring(Agent.REPLY.length())))
        .findFirst()
        .orElseThrow(() -> new IllegalStateException("A child JVM failed at: " + line));
  }

  Readings repeat(int times, Object... command) {
    Readings all = new Readings();
    for (int done = 0; done < times; done++) {
      all.addAll(ask(command));
    }
    return all;
  }

  /** The CPU time of all its threads so far. */
  double cpuMillis() {
    return process.info().totalCpuDuration().orElse(Duration.ZERO).toMillis();
  }

  /** Waits until it uses next to no CPU, but not for long: a running Kafka never quite rests. */
  void awaitQuiet() {
    long end = System.nanoTime() + MOST_SETTLING.toNanos();
    double before;
    do {
      before = cpuMillis();
      java.util.concurrent.locks.LockSupport.parkNanos(QUIET_FOR.toNanos());
    } while (cpuMillis() - before > 10 && System.nanoTime() - end < 0);
  }

  @Override
  public void close() {
    commands.close();
    process.onExit().join();
  }
}
