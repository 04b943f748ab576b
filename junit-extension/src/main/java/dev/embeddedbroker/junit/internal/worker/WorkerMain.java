package dev.embeddedbroker.junit.internal.worker;

import dev.embeddedbroker.junit.internal.search.FaultSearches;
import dev.embeddedbroker.simulator.internal.Simulator;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.Optional;
import java.util.ServiceLoader;
import org.junit.platform.engine.TestEngine;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.LauncherSession;
import org.junit.platform.launcher.core.LauncherConfig;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** A worker: it runs the tests that its parent names under Jupiter, one at a time. */
public final class WorkerMain {
  public static final String JUPITER = "junit-jupiter";

  private WorkerMain() {}

  /** Reads the parent's port and secret from the standard input. */
  public static void main(String[] arguments) throws IOException {
    String[] address =
        new String(System.in.readAllBytes(), StandardCharsets.US_ASCII).split(" ", 2);
    Socket socket = new Socket(InetAddress.getLoopbackAddress(), Integer.parseInt(address[0]));
    socket.getOutputStream().write(address[1].getBytes(StandardCharsets.US_ASCII));
    Parent parent = new Parent(socket);
    try {
      // Its native transport blocks where the simulator cannot see it.
      System.getProperties().putIfAbsent("reactor.netty.native", "false");
      Simulator.takeOverTime();
      parent.listen();
      serve(parent);
    } catch (RuntimeException | Error e) {
      parent.leave(new Message.Lost(new Thrown(e), false));
    }
  }

  public static Optional<TestEngine> jupiter() {
    return ServiceLoader.load(TestEngine.class).stream()
        .filter(
            engine -> engine.type().getName().equals("org.junit.jupiter.engine.JupiterTestEngine"))
        .findFirst()
        .map(ServiceLoader.Provider::get);
  }

  private static void serve(Parent parent) {
    FaultSearches.connect(new ParentsRuns(parent));
    Message.Execute order = (Message.Execute) parent.receive();
    inherit(order);
    // The parent's listeners write the reports.
    LauncherSession session =
        LauncherFactory.openSession(
            LauncherConfig.builder()
                .enableTestEngineAutoRegistration(false)
                .enableTestExecutionListenerAutoRegistration(false)
                .addTestEngines(jupiter().orElseThrow())
                .build());
    Runtime.getRuntime().addShutdownHook(new Thread(session::close));
    while (true) {
      session
          .getLauncher()
          .execute(
              LauncherDiscoveryRequestBuilder.request()
                  .selectors(
                      order.tests().stream().map(DiscoverySelectors::selectUniqueId).toList())
                  .configurationParameters(order.parameters())
                  .configurationParameter("junit.jupiter.execution.parallel.enabled", "false")
                  // Jupiter's would go by the simulated clock, so the watchdog keeps them.
                  .configurationParameter(Limits.TIMEOUT_MODE, "disabled")
                  .build(),
              new EventSender(parent, order.searches()),
              new Watchdog(parent, new Limits(order.parameters()), order.searches()));
      parent.send(new Message.Done());
      order = (Message.Execute) parent.receive();
      inherit(order);
    }
  }

  private static void inherit(Message.Execute order) {
    order
        .properties()
        .forEach(
            (name, value) -> {
              if (!name.matches(
                  "java\\.class\\.path|sun\\.java\\..*|jdk\\.module\\..*|java\\.vm\\..*")) {
                System.setProperty(name, value);
              }
            });
  }
}
