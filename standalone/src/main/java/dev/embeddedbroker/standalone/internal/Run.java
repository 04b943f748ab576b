package dev.embeddedbroker.standalone.internal;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.Report;
import dev.embeddedbroker.standalone.internal.control.Brokers;
import dev.embeddedbroker.standalone.internal.control.ControlServer;
import dev.embeddedbroker.standalone.internal.process.Child;
import dev.embeddedbroker.standalone.internal.process.Signals;
import java.io.IOException;
import java.util.Map;
import java.util.Objects;
import picocli.CommandLine.Command;

/** Runs one command beside a broker. */
@Command(
    name = "run",
    sortOptions = false,
    description = "Runs a command with a broker on free ports, and exits with its status.")
final class Run extends Subcommand {
  private static final int NOT_FOUND = 127;

  private final TestBrokers closed = new TestBrokers();

  @Override
  public Integer call() throws InterruptedException {
    arguments();
    try (ControlServer control = flags.startControl();
        Broker broker = flags.builder(0).start()) {
      control.serve(broker);
      control.brokers().listen(closed);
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
      Map<Brokers.Label, Broker> running = control.brokers().running();
      for (Broker each : running.values()) {
        status = !verify(each) && status == 0 ? 1 : status;
      }
      if (status != 0 && !signals.anyCame()) {
        report(running, broker);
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

  private void report(Map<Brokers.Label, Broker> running, Broker main) {
    boolean testsHadTheirOwn = closed.anyClosed() || running.size() > 1;
    closed.describe(this::save).forEach(System.err::println);
    running.forEach(
        (label, broker) -> {
          if (broker != main || !testsHadTheirOwn || !main.requests().isEmpty()) {
            Report report = broker.report();
            System.err.println(
                (testsHadTheirOwn ? label + ": " : "") + report.text() + save(label, report));
          }
        });
  }

  private String save(Brokers.Label label, Report report) {
    String name = Objects.requireNonNullElse(label.name(), "broker-" + label.id());
    return reportsOf(name, String.join(" ", command) + label).save(report);
  }
}
