package dev.embeddedbroker.internal.journal;

import dev.embeddedbroker.Api;
import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.PartitionId;
import dev.embeddedbroker.RecordedRequest;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Set;

/** An immutable {@link RecordedRequest}. */
public record RequestValue(
    Arrival arrival, boolean answered, Set<ErrorCode> errors, List<String> faults)
    implements RecordedRequest {

  /** What is known of a request before it is served. The sets never change. */
  public record Arrival(
      Api api,
      int version,
      String clientId,
      int node,
      long millis,
      Set<String> topics,
      Set<PartitionId> partitions,
      Set<String> groups,
      Set<String> transactionalIds) {}

  public boolean isTrouble() {
    return !errors.isEmpty() || !faults.isEmpty();
  }

  @Override
  public Api api() {
    return arrival.api;
  }

  @Override
  public int version() {
    return arrival.version;
  }

  @Override
  public String clientId() {
    return arrival.clientId;
  }

  @Override
  public int node() {
    return arrival.node;
  }

  @Override
  public Instant time() {
    return Instant.ofEpochMilli(arrival.millis);
  }

  @Override
  public Set<String> topics() {
    return arrival.topics;
  }

  @Override
  public Set<PartitionId> partitions() {
    return arrival.partitions;
  }

  @Override
  public Set<String> groups() {
    return arrival.groups;
  }

  @Override
  public Set<String> transactionalIds() {
    return arrival.transactionalIds;
  }

  @Override
  public String toString() {
    return api()
        + " v"
        + version()
        + " from \""
        + clientId()
        + "\" to node "
        + node()
        + part("groups", groups())
        + part("transactional ids", transactionalIds())
        + (partitions().isEmpty() ? part("topics", topics()) : part("partitions", partitions()))
        + part("errors", errors)
        + part("faults", faults)
        + (answered ? "" : ", not answered");
  }

  private static String part(String label, Collection<?> values) {
    return values.isEmpty() ? "" : ", " + label + " " + values;
  }
}
