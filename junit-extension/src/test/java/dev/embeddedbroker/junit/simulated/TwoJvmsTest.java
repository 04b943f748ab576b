package dev.embeddedbroker.junit.simulated;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import dev.embeddedbroker.junit.internal.engine.SimulationEngine;
import dev.embeddedbroker.junit.internal.worker.WorkerMain;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.core.LauncherConfig;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;
import org.springframework.context.annotation.Bean;
import org.springframework.test.context.junit.jupiter.SpringJUnitConfig;

/** A set-up that runs both here and in a worker. A file lock stands for a fixed port. */
@Isolated("Closes the cached contexts of the JVM")
class TwoJvmsTest {
  private static final String FOLDER = "two.jvms.folder";

  @Test
  void theWorkerGetsWhatTheClassAndItsContextHeld(@TempDir Path folder) {
    var summary = new SummaryGeneratingListener();
    System.setProperty(FOLDER, folder.toString());
    try {
      LauncherFactory.create(
              LauncherConfig.builder()
                  .enableTestEngineAutoRegistration(false)
                  .addTestEngines(WorkerMain.jupiter().orElseThrow(), new SimulationEngine())
                  .build())
          .execute(
              LauncherDiscoveryRequestBuilder.request()
                  .selectors(
                      DiscoverySelectors.selectClass(Here.class),
                      DiscoverySelectors.selectClass(InTheWorker.class))
                  .configurationParameter("embeddedbroker.target", "embedded")
                  .build(),
              summary);
    } finally {
      System.clearProperty(FOLDER);
    }

    assertThat(summary.getSummary().getFailures())
        .extracting(failure -> failure.getException().getCause())
        .isEmpty();
    assertThat(summary.getSummary().getTestsSucceededCount()).isEqualTo(2);
  }

  private static FileChannel lock(String name) throws IOException {
    var file = FileChannel.open(Path.of(System.getProperty(FOLDER), name), CREATE, WRITE);
    assertThat(file.tryLock()).as("The lock of the " + name).isNotNull();
    return file;
  }

  static class Beans {
    @Bean
    FileChannel database() throws IOException {
      return lock("context");
    }
  }

  @SpringJUnitConfig(Beans.class)
  @EmbeddedBroker(topics = "orders")
  static class Here {
    private static FileChannel held;

    @BeforeAll
    static void take() throws IOException {
      held = lock("class");
    }

    @AfterAll
    static void release() throws IOException {
      held.close();
    }

    @Test
    void begins(Broker broker) {
      assertThat(broker.topic("orders").records()).isEmpty();
    }
  }

  @EmbeddedBroker(topics = "orders", skipIdleTime = true)
  static class InTheWorker extends Here {}
}
