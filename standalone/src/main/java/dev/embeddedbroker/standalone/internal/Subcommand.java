package dev.embeddedbroker.standalone.internal;

import dev.embeddedbroker.internal.hooks.RegistryHost;
import dev.embeddedbroker.kit.internal.report.FailureReports;
import dev.embeddedbroker.kit.internal.report.TestName;
import dev.embeddedbroker.standalone.internal.control.ControlServer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** What {@code run} and {@code explore} share. */
abstract class Subcommand implements Callable<Integer> {
  @Mixin BrokerFlags flags = new BrokerFlags();

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help message and exit.")
  boolean help;

  @Option(
      names = "--reports",
      paramLabel = "FOLDER",
      description = "Where pages go, or off. Default: embedded-broker-reports.")
  String reports = "embedded-broker-reports";

  @Parameters(arity = "1..*", paramLabel = "COMMAND", description = "The tests' command, after --.")
  List<String> command = new ArrayList<>();

  @Spec @Nullable CommandSpec spec;

  List<String> arguments() {
    List<String> all =
        Objects.requireNonNull(spec).root().commandLine().getParseResult().originalArgs();
    if (!all.get(0).equals(spec.name())) {
      throw new IllegalArgumentException("Put the flags after the word " + spec.name());
    }
    return all;
  }

  FailureReports reportsOf(String run) {
    return reportsOf("", run);
  }

  FailureReports reportsOf(String name, String run) {
    System.setProperty("embeddedbroker.reports", reports);
    return new FailureReports(new TestName(getClass(), name, run));
  }

  Map<String, String> environment(Map<String, Object> clientConfig, ControlServer control) {
    Map<String, String> variables = new HashMap<>();
    variables.put("KAFKA_BOOTSTRAP_SERVERS", String.valueOf(clientConfig.get("bootstrap.servers")));
    variables.put("EMBEDDEDBROKER_CONTROL_URL", control.url());
    if (!flags.controlToken.isEmpty()) {
      variables.put("EMBEDDEDBROKER_CONTROL_TOKEN", flags.controlToken);
    }
    if (clientConfig.get(RegistryHost.URL_CONFIG) instanceof String url) {
      variables.put("SCHEMA_REGISTRY_URL", url);
    }
    return variables;
  }
}
