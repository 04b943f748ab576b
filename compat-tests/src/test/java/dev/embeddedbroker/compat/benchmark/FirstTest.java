package dev.embeddedbroker.compat.benchmark;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import org.junit.jupiter.api.Test;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.EngineFilter;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** The time from the start of a JVM's first test class to the body of its test. */
final class FirstTest implements TestExecutionListener {
  private static volatile Readings laps;

  private FirstTest() {}

  static Readings run(boolean withBroker) {
    LauncherFactory.create()
        .execute(
            LauncherDiscoveryRequestBuilder.request()
                .selectors(
                    DiscoverySelectors.selectClass(withBroker ? Annotated.class : Plain.class))
                .filters(EngineFilter.includeEngines("junit-jupiter"))
                .configurationParameter("junit.jupiter.execution.parallel.enabled", "false")
                .build(),
            new FirstTest());
    return laps;
  }

  @Override
  public void executionStarted(TestIdentifier started) {
    if (started.isContainer()) {
      laps = new Readings();
    }
  }

  static class Plain {
    @Test
    void begins() {
      laps.lap("start");
    }
  }

  @EmbeddedBroker(topics = Contender.TOPIC)
  static class Annotated {
    @Test
    void begins(Broker broker) {
      laps.lap("start");
    }
  }
}
