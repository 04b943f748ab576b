package dev.embeddedbroker.cli;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.internal.cluster.TopicText;
import dev.embeddedbroker.internal.config.ConfigText;
import dev.embeddedbroker.internal.runtime.BrokerBuilder;
import java.io.IOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.Option;

/** Runs a broker until the process is told to stop. */
@Command(
    name = "embedded-broker",
    mixinStandardHelpOptions = true,
    sortOptions = false,
    versionProvider = Serve.Version.class,
    description = "Serves Kafka clients from memory until it is stopped. Nothing is kept.")
final class Serve implements Callable<Integer> {
  @Option(
      names = "--port",
      paramLabel = "PORT",
      description =
          "Port of node 0; further nodes take the next ones. 0 takes any free. Default: 9092.")
  int port = 9092;

  @Option(
      names = "--host",
      paramLabel = "HOST",
      description = "Address to listen on. Default: 127.0.0.1.")
  String host = "127.0.0.1";

  @Option(
      names = "--advertised-host",
      paramLabel = "HOST",
      description = "Host that clients are told to connect to. Default: that of --host.")
  @Nullable String advertisedHost;

  @Option(names = "--nodes", paramLabel = "COUNT", description = "Number of nodes. Default: 1.")
  int nodes = 1;

  @Option(
      names = "--topic",
      paramLabel = "NAME[:PARTITIONS]",
      description = "A topic that exists from the start. Repeatable.")
  List<String> topics = new ArrayList<>();

  @Option(
      names = "--config",
      paramLabel = "NAME=VALUE",
      description = "A broker config under Kafka's name. Repeatable. Wins over --config-file.")
  List<String> config = new ArrayList<>();

  @Option(
      names = "--config-file",
      paramLabel = "FILE",
      description = "A server.properties with broker configs.")
  @Nullable Path configFile;

  @Option(
      names = "--kafka-defaults",
      description = "Wait wherever Kafka waits, as in the initial rebalance delay.")
  boolean kafkaDefaults;

  @Override
  public Integer call() throws InterruptedException {
    Broker broker = builder().start();
    // Closing is what reports a bug that the broker met.
    Runtime.getRuntime().addShutdownHook(new Thread(broker::close));
    // start() returns with the port bound; this returns when requests are served.
    broker.group("").exists();
    String firstNode = broker.bootstrapServers().split(",", -1)[0];
    System.out.println(
        "Listening on "
            + (host.contains(":") ? "[" + host + "]" : host)
            + firstNode.substring(firstNode.lastIndexOf(':')));
    new CountDownLatch(1).await();
    return 0;
  }

  private BrokerBuilder builder() {
    BrokerBuilder builder =
        new BrokerBuilder()
            .port(port)
            .nodes(nodes)
            .host(host, advertisedHost != null ? advertisedHost : reachable(host));
    if (configFile != null) {
      read(configFile).forEach(builder::config);
    }
    ConfigText.parse(config.toArray(String[]::new)).forEach(builder::config);
    for (String text : topics) {
      TopicText topic = TopicText.parse(text, TopicText.defaultPartitions(builder.config()));
      builder.topic(topic.name(), topic.partitions());
    }
    return kafkaDefaults ? builder.kafkaDefaults() : builder;
  }

  private static Map<String, String> read(Path file) {
    try {
      return ConfigText.read(file);
    } catch (IOException | IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "Cannot read "
              + file
              + ": "
              + (e instanceof NoSuchFileException
                  ? "no such file"
                  : e instanceof AccessDeniedException ? "permission denied" : e.getMessage()),
          e);
    }
  }

  // No client can connect to "every address", so it is told this machine's name, as Kafka does.
  private static String reachable(String host) {
    try {
      return InetAddress.getByName(host).isAnyLocalAddress()
          ? InetAddress.getLocalHost().getHostName()
          : host;
    } catch (UnknownHostException e) {
      throw new IllegalArgumentException(
          "Cannot resolve a host (see --host and --advertised-host): " + e.getMessage(), e);
    }
  }

  static final class Version implements IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {
        "Embedded Broker " + Serve.class.getPackage().getImplementationVersion()
      };
    }
  }
}
