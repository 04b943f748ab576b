package dev.embeddedbroker.cli;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.internal.cluster.TopicText;
import dev.embeddedbroker.internal.config.ConfigText;
import dev.embeddedbroker.internal.config.ListenerSpec;
import dev.embeddedbroker.internal.runtime.BrokerBuilder;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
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
          "Port of node 0; further nodes take the next ones. 0 takes any free. Default: that of listeners, or 9092.")
  @Nullable Integer port;

  @Option(
      names = "--host",
      paramLabel = "HOST",
      description = "Address to listen on. Default: that of listeners, or 127.0.0.1.")
  String host = "";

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
      names = "--node-config",
      paramLabel = "NODE:NAME=VALUE",
      description = "A config for one node, such as 1:broker.rack=b. Repeatable.")
  List<String> nodeConfig = new ArrayList<>();

  @Option(
      names = "--config-file",
      paramLabel = "FILE",
      description = "A server.properties with broker configs.")
  @Nullable Path configFile;

  @Option(
      names = "--kafka-defaults",
      description = "Wait wherever Kafka waits, as in the initial rebalance delay.")
  boolean kafkaDefaults;

  @Option(
      names = "--kafka-version",
      paramLabel = "VERSION",
      description = "Advertise the APIs of an earlier Kafka, such as 3.6.")
  @Nullable String kafkaVersion;

  @Override
  public Integer call() throws InterruptedException {
    BrokerBuilder builder = builder();
    ListenerSpec first = builder.checked().listeners().get(0);
    Broker broker = builder.start();
    // Closing is what reports a bug that the broker met.
    Runtime.getRuntime().addShutdownHook(new Thread(broker::close));
    // start() returns with the port bound; this returns when requests are served.
    broker.group("").exists();
    System.out.println(
        "Listening on "
            + first.bound().get(0).withPort(broker.listener(first.name()).boundPort(0)).address());
    new CountDownLatch(1).await();
    return 0;
  }

  private BrokerBuilder builder() {
    BrokerBuilder builder =
        new BrokerBuilder().nodes(nodes).nodeConfig(nodeConfig.toArray(String[]::new));
    if (configFile != null) {
      builder.configFile(configFile);
    }
    ConfigText.parse(config.toArray(String[]::new)).forEach(builder::config);
    if (port != null || !builder.config().containsKey("listeners")) {
      builder.port(port != null ? port : 9092);
    }
    boolean advertisesItself =
        host.isEmpty() || builder.config().containsKey("advertised.listeners");
    builder.host(
        host,
        advertisedHost != null ? checked(advertisedHost) : advertisesItself ? "" : reachable(host));
    for (String text : topics) {
      TopicText topic = TopicText.parse(text, TopicText.defaultPartitions(builder.config()));
      builder.topic(topic.name(), topic.partitions());
    }
    if (kafkaVersion != null) {
      builder.kafkaVersion(kafkaVersion);
    }
    return kafkaDefaults ? builder.kafkaDefaults() : builder;
  }

  // It is not resolved: the name may be known only where the clients are.
  private static String checked(String advertised) {
    String bare = advertised.replaceFirst("^\\[(.*)]$", "$1");
    boolean wellFormed =
        bare.matches(
            "\\w([\\w.-]{0,251}\\w)?\\.?|[\\p{XDigit}.]*:[\\p{XDigit}.]*:[\\p{XDigit}:.]*");
    if (!wellFormed || bare.equals("0.0.0.0") || bare.equals("::")) {
      throw new IllegalArgumentException(
          "--advertised-host must be a name or address that clients can connect to, with no scheme, user or port");
    }
    return bare;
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
