package dev.embeddedbroker.junit.internal.engine;

import dev.embeddedbroker.junit.internal.worker.WorkerMain;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.stream.Stream;
import org.junit.platform.engine.DiscoverySelector;
import org.junit.platform.engine.EngineDiscoveryListener;
import org.junit.platform.engine.EngineDiscoveryRequest;
import org.junit.platform.engine.SelectorResolutionResult;
import org.junit.platform.engine.TestDescriptor;
import org.junit.platform.engine.TestSource;
import org.junit.platform.engine.UniqueId;
import org.junit.platform.engine.discovery.ClassSelector;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.discovery.MethodSelector;
import org.junit.platform.engine.discovery.UniqueIdSelector;
import org.junit.platform.engine.support.descriptor.ClassSource;
import org.junit.platform.engine.support.descriptor.MethodSource;

/** Asks Jupiter what it would run, and mirrors the tests that need a worker. */
final class Discovery {
  private final EngineDiscoveryRequest request;
  private final TestDescriptor root;
  private final UniqueId jupiterId;
  private final SimulatedTests simulated;

  Discovery(EngineDiscoveryRequest request, TestDescriptor root) {
    this.request = request;
    this.root = root;
    // Inside a suite, the ids of both engines begin with the suite's.
    UniqueId own = root.getUniqueId();
    jupiterId =
        own.getSegments().size() == 1
            ? UniqueId.forEngine(WorkerMain.JUPITER)
            : own.removeLastSegment().appendEngine(WorkerMain.JUPITER);
    simulated = new SimulatedTests(request.getConfigurationParameters());
  }

  void run() {
    List<DiscoverySelector> selectors =
        request.getSelectorsByType(DiscoverySelector.class).stream()
            .filter(this::mayNeedAWorker)
            .map(this::forJupiter)
            .toList();
    if (!selectors.isEmpty() && simulated.canRun()) {
      WorkerMain.jupiter()
          .ifPresent(
              jupiter ->
                  mirror(jupiter.discover(requestFor(selectors), jupiterId), root, List.of()));
    }
  }

  // Most builds select classes, and one that skips no time is not discovered twice.
  private boolean mayNeedAWorker(DiscoverySelector selector) {
    try {
      if (selector instanceof ClassSelector type) {
        return SimulatedTests.mayBeIn(type.getJavaClass());
      }
      return !(selector instanceof MethodSelector method)
          || SimulatedTests.mayBeIn(method.getJavaClass());
    } catch (RuntimeException | LinkageError forJupiterToReport) {
      return false;
    }
  }

  private DiscoverySelector forJupiter(DiscoverySelector selector) {
    if (!(selector instanceof UniqueIdSelector chosen)
        || !chosen.getUniqueId().hasPrefix(root.getUniqueId())) {
      return selector;
    }
    request
        .getDiscoveryListener()
        .selectorProcessed(root.getUniqueId(), selector, SelectorResolutionResult.resolved());
    UniqueId id = jupiterId;
    List<UniqueId.Segment> segments = chosen.getUniqueId().getSegments();
    for (UniqueId.Segment segment :
        segments.subList(jupiterId.getSegments().size(), segments.size())) {
      id = id.append(segment);
    }
    return DiscoverySelectors.selectUniqueId(id);
  }

  // The interface has gained methods from release to release, and all of them must reach the
  // request.
  private EngineDiscoveryRequest requestFor(List<DiscoverySelector> selectors) {
    return (EngineDiscoveryRequest)
        Proxy.newProxyInstance(
            EngineDiscoveryRequest.class.getClassLoader(),
            new Class<?>[] {EngineDiscoveryRequest.class},
            (proxy, method, arguments) ->
                switch (method.getName()) {
                  case "getSelectorsByType" ->
                      selectors.stream().filter(((Class<?>) arguments[0])::isInstance).toList();
                  case "getDiscoveryListener" -> EngineDiscoveryListener.NOOP;
                  default -> method.invoke(request, arguments);
                });
  }

  /** Takes the classes around the original, innermost first. */
  private void mirror(TestDescriptor original, TestDescriptor parent, List<Class<?>> classes) {
    for (TestDescriptor child : original.getChildren()) {
      TestSource source = child.getSource().orElse(null);
      if (source instanceof ClassSource type) {
        List<Class<?>> inner =
            Stream.<Class<?>>concat(Stream.of(type.getJavaClass()), classes.stream()).toList();
        if (!child.getUniqueId().getLastSegment().getType().endsWith("class-template")) {
          Mirror container = new Mirror(parent, child, Mirror.Role.CLASS);
          mirror(child, container, inner);
          if (!container.getChildren().isEmpty()) {
            parent.addChild(container);
          }
        } else if (SimulatedTests.skipsTime(inner)) {
          // The tests of a parameterized class exist only once it runs.
          claim(child, parent, Mirror.Role.TEST);
        }
      } else if (source instanceof MethodSource method) {
        simulated
            .roleOf(method.getJavaMethod(), classes)
            .ifPresent(role -> claim(child, parent, role));
      }
    }
  }

  private static void claim(TestDescriptor test, TestDescriptor parent, Mirror.Role role) {
    parent.addChild(new Mirror(parent, test, role));
    test.accept(each -> Claims.add(each.getUniqueId()));
  }
}
