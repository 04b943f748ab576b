package dev.embeddedbroker.standalone.internal;

import dev.embeddedbroker.internal.hooks.BuilderHooks;
import dev.embeddedbroker.internal.shared.fixture.Fixture;
import dev.embeddedbroker.internal.shared.text.ConfigText;
import dev.embeddedbroker.internal.shared.text.TopicText;
import dev.embeddedbroker.standalone.internal.control.Brokers;
import dev.embeddedbroker.standalone.internal.control.ControlServer;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that describe a broker, which all commands take. */
final class BrokerFlags {
  @Option(
      names = "--port",
      paramLabel = "PORT",
      description =
          "Port of node 0; further nodes take the next ones. 0 takes any free. Default: that of listeners, or 9092; any free under run and explore.")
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

  @Option(
      names = "--fixture",
      paramLabel = "TOPIC=FILE",
      description = "A JSON Lines file of records for a topic. Repeatable.")
  List<String> fixtures = new ArrayList<>();

  @Option(
      names = "--schema-registry-port",
      paramLabel = "PORT",
      description = "Serve a schema registry on this port of --host. 0 takes any free.")
  @Nullable Integer registryPort;

  @Option(
      names = "--control-port",
      paramLabel = "PORT",
      description =
          "Serve the control API and the live report. 0 takes any free. Default: off; any free under run and explore.")
  @Nullable Integer controlPort;

  @Option(
      names = "--control-host",
      paramLabel = "HOST",
      description =
          "Address of the control API. Beyond loopback it needs a token. Default: 127.0.0.1.")
  String controlHost = "127.0.0.1";

  @Option(
      names = "--control-token",
      paramLabel = "TOKEN",
      defaultValue = "${env:EMBEDDEDBROKER_CONTROL_TOKEN:-}",
      description =
          "What callers of the control API must send. Default: EMBEDDEDBROKER_CONTROL_TOKEN.")
  String controlToken = "";

  @Option(
      names = {"-v", "--verbose"},
      description = "Log group changes and errors. Given twice, log each request.")
  boolean[] verbose = new boolean[0];

  ControlServer startControl() {
    return new ControlServer(
        address(controlHost, controlPort == null ? 0 : controlPort),
        controlToken,
        Objects.toString(advertisedHost, ""),
        new Brokers(() -> located(BuilderHooks.create()), address(host, 0)));
  }

  private static InetSocketAddress address(String name, int number) {
    if (number < 0 || number > 65_535) {
      throw new IllegalArgumentException("A port is from 0 to 65535, not " + number);
    }
    InetSocketAddress address = new InetSocketAddress(name.isEmpty() ? "127.0.0.1" : name, number);
    if (address.isUnresolved()) {
      throw new IllegalArgumentException("Cannot resolve the host " + name);
    }
    return address;
  }

  private BuilderHooks located(BuilderHooks builder) {
    boolean advertisesItself =
        host.isEmpty() || builder.config().containsKey("advertised.listeners");
    return builder.host(
        host,
        advertisedHost != null ? checked(advertisedHost) : advertisesItself ? "" : reachable(host));
  }

  BuilderHooks builder(int usualPort) {
    if (verbose.length > 0) {
      System.setProperty(
          "org.slf4j.simpleLogger.log.dev.embeddedbroker", verbose.length > 1 ? "trace" : "debug");
    }
    BuilderHooks builder = BuilderHooks.create();
    builder.nodes(nodes);
    builder.nodeConfig(nodeConfig.toArray(String[]::new));
    if (configFile != null) {
      builder.configFile(configFile);
    }
    ConfigText.parse(config.toArray(String[]::new)).forEach(builder::config);
    if (port != null || !builder.config().containsKey("listeners")) {
      builder.port(port != null ? port : usualPort);
    }
    located(builder);
    for (String text : fixtures) {
      Map.Entry<String, String> fixture = Fixture.entry(text);
      builder.fixture(fixture.getKey(), Path.of(fixture.getValue()));
    }
    if (registryPort != null) {
      builder.schemaRegistry(address(host, registryPort));
    }
    for (String text : topics) {
      TopicText topic = TopicText.parse(text, TopicText.defaultPartitions(builder.config()));
      builder.topic(topic.name(), topic.partitions());
    }
    if (kafkaVersion != null) {
      builder.kafkaVersion(kafkaVersion);
    }
    if (kafkaDefaults) {
      builder.kafkaDefaults();
    }
    return builder;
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
}
