package dev.embeddedbroker.internal.handle;

import dev.embeddedbroker.Node;
import dev.embeddedbroker.internal.cluster.Leadership;
import dev.embeddedbroker.internal.loop.Loop;
import dev.embeddedbroker.internal.loop.Port;
import dev.embeddedbroker.internal.net.Listener;
import dev.embeddedbroker.internal.shared.time.Deadline;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The embedded {@link Node}. Its lock keeps the steps of one stop or start together. */
public final class NodeHandle implements Node {
  // The longest that clients pause before they reconnect, by default. Kafka takes longer to
  // restart.
  private static final Duration LONGEST_BACK_OFF = Duration.ofSeconds(1);

  private final Loop loop;
  private final int id;
  private final List<Port> ports = new CopyOnWriteArrayList<>();
  private Set<String> shareConsumers = Set.of();
  private @Nullable Deadline endOfBackOff;

  public NodeHandle(Loop loop, int id, List<Port> ofAllNodes) {
    this.loop = loop;
    this.id = id;
    for (Port port : ofAllNodes) {
      if (port.nodeId == id) {
        ports.add(port);
      }
    }
  }

  @Override
  public int id() {
    return id;
  }

  @Override
  public String address() {
    return ports.get(0).advertised.address();
  }

  @Override
  public boolean isRunning() {
    return loop.call(parts -> parts.domain.cluster().nodes().get(id).isAlive());
  }

  @Override
  public void stop() {
    takeDown(leadership -> leadership.stopNode(id));
  }

  @Override
  public void crash() {
    takeDown(leadership -> leadership.crashNode(id));
  }

  @Override
  public void pauseReplication() {
    loop.change(parts -> parts.leadership().pauseReplication(id));
  }

  @Override
  public void resumeReplication() {
    loop.change(parts -> parts.leadership().resumeReplication(id));
  }

  @Override
  public synchronized void startWithEmptyDisk() {
    if (isRunning()) {
      throw new IllegalStateException("Node " + id + " is running. Stop it or crash it first");
    }
    loop.change(parts -> parts.leadership().eraseDisk(id));
    start();
  }

  private synchronized void takeDown(Consumer<Leadership> how) {
    if (!isRunning()) {
      return;
    }
    shareConsumers = loop.call(parts -> parts.domain.shareFetches().clientsOf(id));
    ports.forEach(Port::keep);
    loop.change(
        parts -> {
          // Leaders move first, so that parked requests are told where to go, as in a controlled
          // shutdown.
          how.accept(parts.leadership());
          ports.forEach(parts::close);
        });
    ports.forEach(port -> port.keepOnceClosed(loop));
    endOfBackOff = new Deadline(LONGEST_BACK_OFF);
  }

  @Override
  public synchronized void start() {
    if (isRunning()) {
      return;
    }
    try {
      ports.forEach(Port::reopen);
      loop.change(
          parts -> {
            ports.forEach(parts::listen);
            parts.leadership().startNode(id);
          });
    } catch (RuntimeException e) {
      ports.forEach(Port::closeSocket);
      throw e;
    }
    // A share consumer that acknowledges during its back-off fails with errors of no real restart.
    while (endOfBackOff != null && !endOfBackOff.hasPassed() && !shareConsumersAreBack()) {
      loop.pause();
    }
  }

  private boolean shareConsumersAreBack() {
    Set<String> awaited = shareConsumers;
    return awaited.isEmpty()
        || loop.call(
            parts -> {
              List<Listener> own = ports.stream().map(parts.listeners::get).toList();
              return awaited.stream()
                  .allMatch(client -> own.stream().anyMatch(each -> each.isConnectedTo(client)));
            });
  }

  public synchronized void add(Port port) {
    ports.add(port);
    if (isRunning()) {
      loop.change(parts -> parts.listen(port));
    } else {
      port.keep();
      port.closeSocket();
    }
  }

  /** The port stays taken until the caller releases it. */
  public synchronized void remove(Port port) {
    ports.remove(port);
    if (isRunning()) {
      port.keep();
      loop.change(parts -> parts.close(port));
    }
  }

  public synchronized void releasePorts() {
    for (Port port : ports) {
      port.release();
    }
  }

  @Override
  public String toString() {
    return "Node " + id + " at " + address();
  }
}
