package dev.embeddedbroker.junit.internal.remote;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.Group;
import dev.embeddedbroker.RecordedRequest;
import dev.embeddedbroker.Topic;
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
  public Topic topic(String name) {
    return new RemoteTopic(this, Objects.requireNonNull(name, "The name of a topic"));
  }

  @Override
  public Group group(String id) {
    return new RemoteGroup(this, Objects.requireNonNull(id, "The id of a group"));
  }

  @Override
  public List<RecordedRequest> requests() {
    throw embeddedOnly("Broker.requests()");
  }

  @Override
  public void close() {
    if (closed.compareAndSet(false, true)) {
      // A test that timed out leaves its thread interrupted, and must still be cleaned up after.
      boolean interrupted = Thread.interrupted();
      try {
        cleanUp.run();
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

  RuntimeException embeddedOnly(String control) {
    return cluster.skips().embeddedOnly(control);
  }
}
