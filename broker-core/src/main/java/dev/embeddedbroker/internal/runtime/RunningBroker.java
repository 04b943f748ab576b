package dev.embeddedbroker.internal.runtime;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.BrokerClock;
import dev.embeddedbroker.BrokerClosedException;
import dev.embeddedbroker.Faults;
import dev.embeddedbroker.Group;
import dev.embeddedbroker.Node;
import dev.embeddedbroker.RecordedRequest;
import dev.embeddedbroker.Report;
import dev.embeddedbroker.Topic;
import dev.embeddedbroker.internal.cluster.TopicText;
import dev.embeddedbroker.internal.config.StreamsConfigs;
import dev.embeddedbroker.internal.net.Sockets;
import dev.embeddedbroker.internal.page.ReportValue;
import dev.embeddedbroker.internal.security.SecuritySpec;
import dev.embeddedbroker.internal.wait.Idle;
import dev.embeddedbroker.internal.wait.Uninterrupted;
import java.nio.channels.ServerSocketChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The embedded {@link Broker}. */
final class RunningBroker implements Broker, Idle.Owner {
  final Loop loop;
  private final Verification verification;
  private final StreamsConfigs streams = new StreamsConfigs();
  private final List<NodeHandle> nodes = new ArrayList<>();
  private final String bootstrapServers;
  private final @Nullable SecuritySpec security;

  RunningBroker(BrokerSpec spec) {
    List<ServerSocketChannel> sockets = bind(spec);
    loop = new Loop(spec, sockets);
    String host = spec.advertisedHost();
    List<String> addresses = new ArrayList<>();
    for (ServerSocketChannel socket : sockets) {
      // A builder, because the first string concatenation in a JVM costs tens of milliseconds.
      String address =
          new StringBuilder(host.contains(":") ? "[" + host + "]" : host)
              .append(':')
              .append(socket.socket().getLocalPort())
              .toString();
      nodes.add(new NodeHandle(loop, nodes.size(), address, socket));
      addresses.add(address);
    }

    bootstrapServers = String.join(",", addresses);
    security = spec.security();
    loop.start();
    verification = new Verification(loop);
  }

  @Override
  public String bootstrapServers() {
    return bootstrapServers;
  }

  @Override
  public Map<String, Object> clientConfig() {
    return security == null
        ? Map.of("bootstrap.servers", bootstrapServers)
        : security.clientConfig(bootstrapServers, SecuritySpec.ADMIN);
  }

  @Override
  public Map<String, Object> clientConfig(String user) {
    if (security == null || !security.identifiesClients()) {
      throw new IllegalStateException(
          "This broker has no users: it has neither SASL nor mutual TLS");
    }
    return security.clientConfig(bootstrapServers, user);
  }

  @Override
  public Map<String, Object> streamsConfig(String applicationId) {
    if (loop.isClosed()) {
      throw new BrokerClosedException(null);
    }
    return streams.make(clientConfig(), applicationId);
  }

  @Override
  public void awaitIdle() {
    awaitIdle(loop.defaultTimeout());
  }

  @Override
  public void awaitIdle(Duration timeout) {
    loop.readPendingInput();
    verification.idle.await(timeout);
  }

  @Override
  public Idle idle() {
    return verification.idle;
  }

  @Override
  public Topic topic(String name) {
    return new TopicHandle(loop, verification, TopicText.checkedName(name));
  }

  @Override
  public Group group(String id) {
    return new GroupHandle(loop, verification, Objects.requireNonNull(id, "The id of a group"));
  }

  @Override
  public Node node(int id) {
    if (id < 0 || id >= nodes.size()) {
      throw new IllegalArgumentException(
          "There is no node " + id + ": the broker has " + nodes.size() + ", and ids count from 0");
    }
    return nodes.get(id);
  }

  @Override
  public List<RecordedRequest> requests() {
    return loop.call(parts -> parts.journal.requests());
  }

  @Override
  public Report report() {
    return loop.call(parts -> ReportValue.of(parts.reporter().facts()));
  }

  @Override
  public Faults faults() {
    return new FaultsHandle(loop, verification);
  }

  @Override
  public BrokerClock clock() {
    return new ClockHandle(loop);
  }

  @Override
  public void verify() {
    try {
      verification.verify(List.of());
    } finally {
      if (!loop.isClosed()) {
        loop.change(parts -> parts.removed.beginTest());
      }
    }
  }

  @Override
  public void reset() {
    nodes.forEach(NodeHandle::start);
    new Reset(loop, verification).run();
  }

  @Override
  public synchronized void close() {
    try {
      if (!loop.isClosed()) {
        Uninterrupted.run(() -> verification.verify(List.of()));
      }
    } finally {
      closeLoopAndPorts();
    }
  }

  @Override
  public String toString() {
    return "Embedded broker at " + bootstrapServers;
  }

  private void closeLoopAndPorts() {
    try {
      loop.close();
    } finally {
      for (NodeHandle node : nodes) {
        node.releasePort();
      }
      streams.deleteState();
    }
  }

  private static List<ServerSocketChannel> bind(BrokerSpec spec) {
    List<ServerSocketChannel> sockets = new ArrayList<>();
    try {
      for (int id = 0; id < spec.nodes(); id++) {
        sockets.add(Sockets.bind(spec.host(), spec.port() == 0 ? 0 : spec.port() + id));
      }
      return List.copyOf(sockets);
    } catch (RuntimeException e) {
      sockets.forEach(Sockets::close);
      throw e;
    }
  }
}
