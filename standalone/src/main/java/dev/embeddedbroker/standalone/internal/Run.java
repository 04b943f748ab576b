package dev.embeddedbroker.standalone.internal;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.standalone.internal.control.ControlServer;
import dev.embeddedbroker.standalone.internal.process.Child;
import dev.embeddedbroker.standalone.internal.process.Signals;
import java.io.IOException;
import java.util.stream.Stream;
import picocli.CommandLine.Command;

/** Runs one command beside a broker. */
@Command(
    name = "run",
    sortOptions = false,
    description = "Runs a command with a broker on free ports, and exits with its status.")
final class Run extends Subcommand {
  private static final int NOT_FOUND = 127;

  private int written;

  @Override
  public Integer call() throws InterruptedException {
    arguments();
    try (ControlServer control = flags.startControl();
        Broker broker = flags.builder(0).start()) {
      control.serve(broker);
      Signals signals = new Signals();
      int status;
      try (Child child =
          Child.start(
              new ProcessBuilder(command).inheritIO(),
              environment(broker.clientConfig(), control))) {
        signals.passTo(child);
        status = child.process().waitFor();
      } catch (IOException e) {
        System.err.println("embedded-broker: " + e.getMessage());
        return NOT_FOUND;
      }
      for (Broker each : control.brokers()) {
        boolean sound = verify(each);
        status = status == 0 && !sound ? 1 : status;
        if (status != 0 && !signals.anyCame()) {
          report(each);
        }
      }
      return status;
    }
  }

  private static boolean verify(Broker broker) {
    try {
      broker.verify();
      return true;
    } catch (AssertionError | IllegalStateException e) {
      System.err.println("embedded-broker: " + e.getMessage());
      return false;
    }
  }

  private void report(Broker broker) {
    AssertionError carrier = new AssertionError();
    reportsOf(String.join(" ", command) + written++).attach(carrier, broker);
    Stream.of(carrier.getSuppressed()).forEach(report -> System.err.println(report.getMessage()));
  }
}
