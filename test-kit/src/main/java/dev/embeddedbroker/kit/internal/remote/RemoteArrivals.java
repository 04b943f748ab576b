package dev.embeddedbroker.kit.internal.remote;

import dev.embeddedbroker.StoredRecord;
import dev.embeddedbroker.internal.shared.wait.EndChecks;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;

/**
 * All that came to a topic on real Kafka. What Kafka has removed cannot be read, so the check then
 * says that it cannot tell.
 */
record RemoteArrivals(RemoteBroker broker, String topic, IsolationLevel isolation)
    implements EndChecks.Arrivals {
  @Override
  public Optional<String> visit(boolean atEnd, Consumer<StoredRecord> visitor) {
    RemoteCluster cluster = broker.cluster();
    List<TopicPartition> partitions = cluster.partitions(topic);
    ReadableRecords decided = new ReadableRecords(cluster, partitions, Map.of(), isolation);
    decided.forEach(record -> visitor.accept(ReadableRecords.stored(record)));
    if (atEnd) {
      // A consumer cannot tell an open transaction's records from those behind it.
      new ReadableRecords(cluster, partitions, decided.ends(), IsolationLevel.READ_UNCOMMITTED)
          .forEach(record -> visitor.accept(ReadableRecords.stored(record)));
    }
    return cluster.startOffsets(partitions).entrySet().stream()
        .filter(start -> start.getValue() > broker.startOfTest(start.getKey(), start.getValue()))
        .findFirst()
        .map(
            start ->
                "Kafka has removed the records of "
                    + start.getKey()
                    + " before offset "
                    + start.getValue()
                    + ", so they cannot be checked.");
  }
}
