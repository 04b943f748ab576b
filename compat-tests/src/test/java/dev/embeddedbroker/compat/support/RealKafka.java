package dev.embeddedbroker.compat.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Apache Kafka from the test class path, in a child JVM that ends with this one. */
public final class RealKafka implements AutoCloseable {
  /** The configs that fit Kafka's timers to the tests. Every instance starts with them. */
  public static final Map<String, String> SETTINGS = settings();

  /** The listener that every node has. Nodes use it too, as {@code User:ANONYMOUS}. */
  public static final String PLAINTEXT = "PLAINTEXT";

  private static final String HOST = "127.0.0.1";
  private static final String RUNNING_KAFKA = "compat.kafka";
  private static final Duration PATIENCE = Duration.ofMinutes(4);

  private static RealKafka shared;

  private final Map<String, List<String>> addresses;
  private final Process process;
  private final Path log;

  private RealKafka(Map<String, List<String>> addresses, Process process, Path log) {
    this.addresses = addresses;
    this.process = process;
    this.log = log;
  }

  /**
   * The one node that all tests in this JVM share. With {@code -Dcompat.kafka=host:port} it is that
   * running Kafka, which must have {@link #SETTINGS} and node id 0.
   */
  public static synchronized RealKafka shared() {
    if (shared == null) {
      String running = System.getProperty(RUNNING_KAFKA, "");
      shared =
          running.isEmpty()
              ? start(Map.of())
              : new RealKafka(Map.of(PLAINTEXT, List.of(running)), null, null);
    }
    return shared;
  }

  /** Starts one node, with further listeners of the given names, such as SASL_PLAINTEXT. */
  public static RealKafka start(Map<String, String> overrides, String... listeners) {
    return startCluster(1, overrides, listeners);
  }

  /** Starts nodes with ids from 0. Node 0 is also the controller. */
  public static RealKafka startCluster(
      int nodes, Map<String, String> overrides, String... listeners) {
    try {
      Supplier<String> free = () -> HOST + ":" + FreePorts.next();
      String controller = free.get();
      Map<String, List<String>> addresses = new LinkedHashMap<>();
      Stream.concat(Stream.of(PLAINTEXT), Stream.of(listeners))
          .forEach(name -> addresses.put(name, Stream.generate(free).limit(nodes).toList()));
      Path directory = Files.createTempDirectory("real-kafka");
      for (int node = 0; node < nodes; node++) {
        Properties config = nodeConfig(node, addresses, controller);
        config.put("log.dirs", directory.resolve("data-" + node).toString());
        config.putAll(SETTINGS);
        config.putAll(internalTopicsFor(nodes));
        config.putAll(overrides);
        try (OutputStream out = Files.newOutputStream(KafkaProcess.configFile(directory, node))) {
          config.store(out, null);
        }
      }
      Path log = directory.resolve("kafka.log");
      RealKafka kafka = new RealKafka(addresses, launch(directory, nodes, log), log);
      kafka.awaitDone();
      return kafka;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The addresses of the plain listener. */
  public String bootstrapServers() {
    return bootstrapServers(PLAINTEXT);
  }

  /** The addresses of a listener, in the order of the nodes' ids. */
  public String bootstrapServers(String listener) {
    return String.join(",", addresses.get(listener));
  }

  /** Whether it was running before this JVM, so that tests must clean up after themselves. */
  public boolean outlivesTests() {
    return process == null;
  }

  /** Shuts down a node other than the controller, cleanly. */
  public void stopNode(int node) {
    command("stop " + node);
  }

  public void startNode(int node) {
    command("start " + node);
  }

  /** Ends the child JVM. The shared instance stays for other tests. */
  @Override
  public void close() {
    if (this != shared) {
      try {
        process.getOutputStream().close();
      } catch (IOException e) {
        process.destroyForcibly();
      }
      process.onExit().orTimeout(PATIENCE.toSeconds(), TimeUnit.SECONDS).join();
    }
  }

  private synchronized void command(String line) {
    new PrintStream(process.getOutputStream(), true, UTF_8).println(line);
    awaitDone();
  }

  private void awaitDone() {
    // The JVM itself may print warnings on the same stream.
    FutureTask<Boolean> done =
        new FutureTask<>(
            () -> process.inputReader(UTF_8).lines().anyMatch(KafkaProcess.DONE::equals));
    new Thread(done, "real-kafka-reply").start();
    try {
      if (!done.get(PATIENCE.toSeconds(), TimeUnit.SECONDS)) {
        throw new IllegalStateException("Kafka has ended:\n" + Files.readString(log));
      }
    } catch (ExecutionException
        | InterruptedException
        | IOException
        | java.util.concurrent.TimeoutException e) {
      process.destroyForcibly();
      throw new IllegalStateException("Kafka did not answer; see " + log, e);
    }
  }

  private static Process launch(Path directory, int nodes, Path log) throws IOException {
    ProcessBuilder builder =
        new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-Xmx1g",
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn",
            KafkaProcess.class.getName(),
            directory.toString(),
            Integer.toString(nodes));
    builder.environment().put("CLASSPATH", System.getProperty("java.class.path"));
    return builder.redirectError(log.toFile()).start();
  }

  private static Properties nodeConfig(
      int node, Map<String, List<String>> addresses, String controller) {
    String listeners =
        addresses.entrySet().stream()
            .map(listener -> listener.getKey() + "://" + listener.getValue().get(node))
            .collect(Collectors.joining(","));
    Properties config = new Properties();
    config.put("node.id", Integer.toString(node));
    config.put("process.roles", node == 0 ? "broker,controller" : "broker");
    config.put("listeners", node == 0 ? listeners + ",CONTROLLER://" + controller : listeners);
    config.put("advertised.listeners", listeners);
    config.put("controller.listener.names", "CONTROLLER");
    config.put("controller.quorum.voters", "0@" + controller);
    return config;
  }

  /** The configs that make the internal topics fit a number of nodes. */
  public static Map<String, String> internalTopicsFor(int nodes) {
    String replicas = Integer.toString(Math.min(3, nodes));
    String inSync = nodes >= 3 ? "2" : "1";
    return Map.of(
        "offsets.topic.replication.factor", replicas,
        "transaction.state.log.replication.factor", replicas,
        "transaction.state.log.min.isr", inSync,
        "share.coordinator.state.topic.replication.factor", replicas,
        "share.coordinator.state.topic.min.isr", inSync);
  }

  private static Map<String, String> settings() {
    Map<String, String> settings = new TreeMap<>(internalTopicsFor(1));
    settings.put("group.initial.rebalance.delay.ms", "0");
    settings.put("group.streams.initial.rebalance.delay.ms", "0");
    settings.put("group.min.session.timeout.ms", "1");
    for (String prefix : List.of("group.consumer.", "group.share.", "group.streams.")) {
      settings.put(prefix + "assignment.interval.ms", "0");
      settings.put(prefix + "min.session.timeout.ms", "1");
      settings.put(prefix + "min.heartbeat.interval.ms", "1");
      settings.put(prefix + "heartbeat.interval.ms", "100");
    }
    settings.put("transaction.abort.timed.out.transaction.cleanup.interval.ms", "200");
    settings.put("log.cleaner.backoff.ms", "500");
    settings.put("log.retention.check.interval.ms", "1000");
    settings.put("log.initial.task.delay.ms", "0");
    // At the default of 9 s, a busy machine gets slow nodes fenced and their leaders moved.
    settings.put("broker.session.timeout.ms", "25000");
    return Collections.unmodifiableMap(settings);
  }
}
