package dev.embeddedbroker.internal.txn;

import dev.embeddedbroker.PartitionId;
import java.util.List;

/**
 * A copy of the state of one transactional id.
 *
 * @param startedAt when its latest transaction began, on the broker's clock; -1 before the first
 */
public record TransactionView(
    String id,
    TransactionState state,
    ProducerEpoch producer,
    int timeoutMillis,
    long startedAt,
    List<PartitionId> partitions) {

  public long ageMillis(long brokerNow) {
    return brokerNow - startedAt;
  }
}
