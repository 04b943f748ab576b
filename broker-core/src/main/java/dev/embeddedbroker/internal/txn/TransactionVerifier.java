package dev.embeddedbroker.internal.txn;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.cluster.Cluster;
import dev.embeddedbroker.internal.cluster.InternalTopic;
import dev.embeddedbroker.internal.cluster.Partition;
import dev.embeddedbroker.internal.config.Settings;
import dev.embeddedbroker.internal.log.ProducerStates;
import dev.embeddedbroker.internal.protocol.Refusal;
import dev.embeddedbroker.internal.time.BrokerTime;
import java.util.List;

/**
 * Lets a transactional write into a partition only if the coordinator will end it with a marker.
 * Any other would hang, and stop read_committed consumers for good (KIP-890).
 */
public final class TransactionVerifier {
  private final Transactions transactions;
  private final Cluster cluster;
  private final Settings config;
  private final BrokerTime time;

  TransactionVerifier(
      Transactions transactions, Cluster cluster, Settings config, BrokerTime time) {
    this.transactions = transactions;
    this.cluster = cluster;
    this.config = config;
    this.time = time;
  }

  /** For a batch in a Produce request of the given version. */
  public void admitRecords(
      String id, ProducerEpoch producer, int sequence, Partition partition, short version) {
    try {
      admit(id, producer, sequence, partition, Client.of(version, 11));
    } catch (Refusal refusal) {
      throw switch (refusal.error()) {
        case INVALID_TXN_STATE ->
            new Refusal(refusal.error(), "Partition was not added to the transaction");
        // A producer would not retry a coordinator's error in a Produce response.
        case COORDINATOR_NOT_AVAILABLE ->
            new Refusal(
                ErrorCode.NOT_ENOUGH_REPLICAS,
                "Unable to verify the partition has been added to the transaction. Underlying error: "
                    + refusal.error());
        default -> refusal;
      };
    }
  }

  /** For a group's offsets in a TxnOffsetCommit request of the given version. */
  public void admitOffsets(String id, ProducerEpoch producer, String groupId, short version) {
    Partition home = cluster.homeOf(InternalTopic.OFFSETS, groupId);
    admit(id, producer, -1, home, Client.of(version, 4));
    // With verification off, nothing above has looked at the producer.
    if (producer.id() < 0 || producer.epoch() < 0) {
      throw new Refusal(ErrorCode.INVALID_PRODUCER_ID_MAPPING);
    }
    home.log().producers().checkEpoch(producer.id(), producer.epoch());
  }

  private void admit(
      String id, ProducerEpoch producer, int sequence, Partition partition, Client client) {
    boolean adds = client == Client.ADDS_BY_WRITING;
    ProducerStates producers = partition.log().producers();
    if (producers.isInTransaction(producer.id(), producer.epoch())
        || !(adds || config.getBoolean("transaction.partition.verification.enable"))) {
      return;
    }
    producers.checkEpoch(producer.id(), producer.epoch());
    producers.noteOpening(
        producer.id(), new ProducerStates.Opening(producer.epoch(), sequence, adds, time.now()));
    int coordinator = cluster.homeOf(InternalTopic.TRANSACTIONS, id).leader();
    if (coordinator == Partition.NO_LEADER) {
      throw new Refusal(ErrorCode.COORDINATOR_NOT_AVAILABLE);
    }
    try {
      if (adds) {
        transactions.add(id, producer, List.of(partition.id()), coordinator);
      } else {
        transactions.verify(id, producer, partition.id(), coordinator);
      }
    } catch (Refusal refusal) {
      throw new Refusal(client.reading(refusal.error()));
    }
  }

  /** What a client can do, as the version of its request shows. */
  private enum Client {
    OLD,
    KNOWS_ABORTABLE,
    ADDS_BY_WRITING;

    static Client of(short version, int firstWithAbortable) {
      if (version == firstWithAbortable) {
        return KNOWS_ABORTABLE;
      }
      return version < firstWithAbortable ? OLD : ADDS_BY_WRITING;
    }

    ErrorCode reading(ErrorCode fromCoordinator) {
      return switch (fromCoordinator) {
        case PRODUCER_FENCED -> ErrorCode.INVALID_PRODUCER_EPOCH;
        case TRANSACTION_ABORTABLE -> this == OLD ? ErrorCode.INVALID_TXN_STATE : fromCoordinator;
        default -> fromCoordinator;
      };
    }
  }
}
