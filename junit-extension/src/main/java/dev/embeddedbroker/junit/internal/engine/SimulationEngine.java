package dev.embeddedbroker.junit.internal.engine;

import dev.embeddedbroker.junit.internal.spring.CachedContexts;
import dev.embeddedbroker.junit.internal.worker.WorkerMain;
import java.util.List;
import org.junit.platform.engine.EngineDiscoveryRequest;
import org.junit.platform.engine.EngineExecutionListener;
import org.junit.platform.engine.ExecutionRequest;
import org.junit.platform.engine.TestDescriptor;
import org.junit.platform.engine.TestEngine;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.UniqueId;
import org.junit.platform.engine.support.descriptor.EngineDescriptor;

/**
 * Takes from Jupiter the tests that skip time, and has Jupiter run them in a worker. This JVM stays
 * out of their life cycle, so that no container, port or context exists twice.
 */
public final class SimulationEngine implements TestEngine {
  public static final String ID = "embedded-broker";

  @Override
  public String getId() {
    return ID;
  }

  @Override
  public TestDescriptor discover(EngineDiscoveryRequest request, UniqueId id) {
    EngineDescriptor root = new EngineDescriptor(id, "Embedded Broker");
    new Discovery(request, root).run();
    return root;
  }

  @Override
  public void execute(ExecutionRequest request) {
    TestDescriptor root = request.getRootTestDescriptor();
    EngineExecutionListener listener = request.getEngineExecutionListener();
    Claims.clear();
    listener.executionStarted(root);
    if (!root.getChildren().isEmpty()) {
      // A context left from Jupiter's tests would keep its ports, and work on the worker's rows.
      CachedContexts.closeUnlessInUse();
      try (Workers workers =
          new Workers(
              request.getConfigurationParameters(),
              WorkerMain.jupiter().orElseThrow().getClass())) {
        for (TestDescriptor testClass : List.copyOf(root.getChildren())) {
          new ClassExecution((Mirror) testClass, workers, listener).run();
        }
      }
    }
    listener.executionFinished(root, TestExecutionResult.successful());
  }
}
