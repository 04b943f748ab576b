package dev.embeddedbroker.standalone.internal;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.internal.hooks.Hookable;
import dev.embeddedbroker.standalone.internal.control.ControlServer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import picocli.CommandLine.Command;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.Mixin;

/** Runs a broker until the process is told to stop. */
@Command(
    name = "embedded-broker",
    mixinStandardHelpOptions = true,
    sortOptions = false,
    versionProvider = Serve.Version.class,
    subcommands = {Run.class, Explore.class},
    description = "Serves Kafka clients from memory until it is stopped. Nothing is kept.")
final class Serve implements Callable<Integer> {
  @Mixin BrokerFlags flags = new BrokerFlags();

  @Override
  public Integer call() throws InterruptedException {
    Broker broker = flags.builder(9092).start();
    // Closing is what reports a bug that the broker met.
    Runtime.getRuntime().addShutdownHook(new Thread(broker::close));
    // start() returns with the port bound; this returns when requests are served.
    broker.group("").exists();
    List<String> lines = new ArrayList<>();
    lines.add("Listening on " + Hookable.of(broker).boundAddress());
    if (flags.registryPort != null) {
      lines.add("Schema registry at " + broker.schemaRegistry().url());
    }
    if (flags.controlPort != null) {
      ControlServer control = flags.startControl();
      control.serve(broker);
      lines.add("Control API and live report at " + control.url());
    }
    System.out.println(String.join(System.lineSeparator(), lines));
    new CountDownLatch(1).await();
    return 0;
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
