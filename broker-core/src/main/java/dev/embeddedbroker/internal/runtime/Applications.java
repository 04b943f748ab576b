package dev.embeddedbroker.internal.runtime;

import dev.embeddedbroker.Application;
import dev.embeddedbroker.BrokerClosedException;
import dev.embeddedbroker.internal.config.ListenerSpec;
import dev.embeddedbroker.internal.payload.RegistryHost;
import dev.embeddedbroker.internal.wait.Pace;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The applications that tests have started on a broker, and the ports of their instances. */
final class Applications {
  private static final long CLOSING_MILLIS = 5000;

  private final Set<ApplicationHandle> open = ConcurrentHashMap.newKeySet();
  private final Set<InstanceHandle> instances = ConcurrentHashMap.newKeySet();
  private final Map<Thread, ListenerHandle> starting = new ConcurrentHashMap<>();
  private final AtomicInteger made = new AtomicInteger();
  private final Loop loop;
  private final List<NodeHandle> nodes;

  private final @Nullable RegistryHost registry;

  Applications(Loop loop, List<NodeHandle> nodes, @Nullable RegistryHost registry) {
    this.registry = registry;
    this.loop = loop;
    this.nodes = nodes;
  }

  Application start(Function<Map<String, Object>, ? extends AutoCloseable> starter) {
    ApplicationHandle application = new ApplicationHandle(this, loop, starter);
    application.restart();
    open.add(application);
    return application;
  }

  /** The listener of the instance that this thread is starting. */
  ListenerHandle listenerOr(ListenerHandle usual) {
    return starting.getOrDefault(Thread.currentThread(), usual);
  }

  <T> T asSeenBy(ListenerHandle listener, Supplier<T> start) {
    starting.put(Thread.currentThread(), listener);
    try {
      return start.get();
    } finally {
      starting.remove(Thread.currentThread());
    }
  }

  InstanceHandle newInstance(ApplicationHandle application) {
    ListenerSpec usual = loop.spec().listeners().get(0);
    // An advertised port belongs to a proxy, which knows nothing of these.
    ListenerSpec own =
        new ListenerSpec(
            usual.name(),
            usual.protocol(),
            usual.bound().stream().map(each -> each.withPort(0)).toList(),
            usual.advertised().stream()
                .map(each -> each.port() == 0 ? each : each.withHost("localhost").withPort(0))
                .toList());
    List<Port> ports = Port.bindAll(List.of(own), "#" + made.incrementAndGet());
    // An early commit would hide what a test's own crash repeats. A search tries both orders.
    boolean shortTimers = loop.pace != Pace.USUAL && !loop.spec().kafkaDefaults();
    InstanceHandle instance =
        new InstanceHandle(
            this,
            application,
            new ListenerHandle(ports, loop.spec().security(), registry, shortTimers));
    try {
      loop.change(parts -> parts.instances().add(ports.get(0).entrance.route(), instance.state));
    } catch (BrokerClosedException closed) {
      ports.forEach(Port::closeSocket);
      throw closed;
    }
    ports.forEach(port -> nodes.get(port.nodeId).add(port));
    instances.add(instance);
    return instance;
  }

  void forget(ApplicationHandle application) {
    open.remove(application);
  }

  /** Returns false for an instance that has crashed. */
  boolean beginClosing(InstanceHandle instance) {
    return loop.isClosed()
        || loop.call(
            parts -> {
              instance.state.beginClosing();
              return instance.state.isRunning();
            });
  }

  void retire(InstanceHandle instance) {
    if (instances.remove(instance) && !loop.isClosed()) {
      loop.readPendingInput();
      for (Port port : instance.listener.ports()) {
        nodes.get(port.nodeId).remove(port);
        // A client that is still trying this port must not reach a later broker on it.
        instance.closed.thenRun(port::release);
      }
      loop.change(parts -> parts.instances().remove(instance.state));
    }
  }

  /** Lets crashed instances close. Call it once the test has been judged. */
  void endCrashed() {
    List<InstanceHandle> crashed =
        loop.call(
            parts -> {
              List<InstanceHandle> found =
                  instances.stream().filter(each -> !each.state.isRunning()).toList();
              found.forEach(each -> parts.instances().readmit(each.state));
              return found;
            });
    crashed.forEach(InstanceHandle::closeInBackground);
    for (InstanceHandle instance : crashed) {
      instance.awaitClosed(CLOSING_MILLIS);
      retire(instance);
    }
  }

  void closeAll() {
    try {
      open.forEach(ApplicationHandle::close);
    } finally {
      endCrashed();
    }
  }
}
