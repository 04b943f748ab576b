package dev.embeddedbroker.kit.internal.remote;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.BrokerClock;
import dev.embeddedbroker.Faults;
import dev.embeddedbroker.Group;
import dev.embeddedbroker.Node;
import dev.embeddedbroker.RecordedRequest;
import dev.embeddedbroker.Report;
import dev.embeddedbroker.Topic;
import dev.embeddedbroker.internal.cluster.TopicText;
import dev.embeddedbroker.internal.wait.EndChecks;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.kafka.clients.admin.NewTopic;

/**
 * A test's view of real Kafka. A control that only the embedded broker has is one line, here and in
 * the handles: {@code throw embeddedOnly("Broker.faults()");}
 */
public final class RemoteBroker implements Broker {
  private final RemoteCluster cluster;
  private final Creations creations;
  private final Runnable cleanUp;
  private final EndChecks endChecks = new EndChecks();
  private final AtomicBoolean closed = new AtomicBoolean();

  private RemoteBroker(RemoteCluster cluster, Creations creations, Runnable cleanUp) {
    this.cluster = cluster;
    this.creations = creations;
    this.cleanUp = cleanUp;
  }

  /** Creates the topics. {@code cleanUp} runs once: if that fails, or else at the close. */
  public static RemoteBroker open(
      RemoteCluster cluster, List<NewTopic> topics, Creations creations, Runnable cleanUp) {
    RemoteBroker broker = new RemoteBroker(cluster, creations, cleanUp);
    try {
      creations.create(topics);
      return broker;
    } catch (RuntimeException | AssertionError failure) {
      try (broker) {
        throw failure;
      }
    }
  }

  public Creations creations() {
    return creations;
  }

  @Override
  public String bootstrapServers() {
    return String.valueOf(cluster.clientConfig().get("bootstrap.servers"));
  }

  @Override
  public Map<String, Object> clientConfig() {
    return cluster.clientConfig();
  }

  @Override
  public Map<String, Object> clientConfig(String user) {
    throw embeddedOnly("Broker.clientConfig(user)");
  }

  @Override
  public Topic topic(String name) {
    return new RemoteTopic(this, TopicText.checkedName(name));
  }

  @Override
  public Group group(String id) {
    return new RemoteGroup(this, Objects.requireNonNull(id, "The id of a group"));
  }

  @Override
  public Node node(int id) {
    throw embeddedOnly("Broker.node()");
  }

  @Override
  public Report report() {
    throw embeddedOnly("Broker.report()");
  }

  @Override
  public List<RecordedRequest> requests() {
    throw embeddedOnly("Broker.requests()");
  }

  @Override
  public Faults faults() {
    throw embeddedOnly("Broker.faults()");
  }

  @Override
  public BrokerClock clock() {
    throw embeddedOnly("Broker.clock()");
  }

  @Override
  public void reset() {
    throw embeddedOnly("Broker.reset()");
  }

  @Override
  public void verify() {
    endChecks.verify(List.of());
  }

  @Override
  public synchronized void close() {
    if (!closed.get()) {
      // A test that timed out leaves its thread interrupted, and must still be cleaned up after.
      boolean interrupted = Thread.interrupted();
      try {
        verifyAndCleanUp();
      } finally {
        if (interrupted) {
          Thread.currentThread().interrupt();
        }
      }
    }
  }

  @Override
  public String toString() {
    return "Kafka at " + bootstrapServers();
  }

  /** The cluster, for as long as it is this test's. */
  RemoteCluster cluster() {
    if (closed.get()) {
      throw new IllegalStateException("The broker is closed");
    }
    return cluster;
  }

  EndChecks endChecks() {
    return endChecks;
  }

  RuntimeException embeddedOnly(String control) {
    return cluster.skips().embeddedOnly(control);
  }

  private void verifyAndCleanUp() {
    try {
      verify();
    } finally {
      closed.set(true);
      cleanUp.run();
    }
  }
}
