package dev.embeddedbroker.internal.txn;

import static dev.embeddedbroker.internal.log.TransactionEnd.ABORT;
import static dev.embeddedbroker.internal.log.TransactionEnd.COMMIT;
import static dev.embeddedbroker.internal.txn.Coordinator.ID;
import static dev.embeddedbroker.internal.txn.Coordinator.TIMEOUT;
import static dev.embeddedbroker.internal.txn.Coordinator.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.log.PartitionLog;
import dev.embeddedbroker.internal.log.ProducerStates;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class TransactionsTest {
  private static final long WEEK = Duration.ofDays(7).toMillis();

  private final Coordinator coordinator = new Coordinator(Map.of());
  private final Transactions transactions = coordinator.transactions;
  private final PartitionLog log = coordinator.partition.log();

  @Test
  void timeoutRunsFromTheFirstWriteAndCountsJumps() {
    ProducerEpoch producer = coordinator.start();
    coordinator.real.pass(TIMEOUT);
    coordinator.write(producer, 0);
    coordinator.real.pass(TIMEOUT / 2);
    transactions.add(ID, producer, List.of(coordinator.partition.id()), 0);
    coordinator.time.advance(TIMEOUT / 2 - 1);
    assertThat(log.lastStableOffset()).isZero();

    coordinator.time.advance(1);

    assertThat(log.lastStableOffset()).isEqualTo(2);
    assertThat(log.countCommittedFrom(0)).isZero();
    assertRefused(ErrorCode.INVALID_PRODUCER_EPOCH, () -> coordinator.write(producer, 1));
    assertRefused(ErrorCode.INVALID_TXN_STATE, () -> coordinator.end(producer, COMMIT));
    assertThat(coordinator.end(producer, ABORT)).isEqualTo(producer.bumped());
  }

  @Test
  void endedTransactionDoesNotTimeOutTheNext() {
    ProducerEpoch producer = coordinator.start();
    coordinator.write(producer, 0);
    coordinator.real.pass(TIMEOUT - 1);
    coordinator.write(coordinator.end(producer, COMMIT), 0);
    coordinator.real.pass(TIMEOUT - 1);

    assertThat(transactions.open())
        .singleElement()
        .satisfies(
            open -> {
              assertThat(open.partitions()).containsExactly(coordinator.partition.id());
              assertThat(open.ageMillis(coordinator.time.now())).isEqualTo(TIMEOUT - 1);
            });
  }

  @Test
  void belowFeatureLevelTwoATimeoutFencesForGood() {
    coordinator.features.setLevel("transaction.version", 1);
    ProducerEpoch producer = coordinator.start();
    coordinator.write(producer, 0);

    coordinator.time.advance(TIMEOUT);

    assertRefused(
        ErrorCode.PRODUCER_FENCED,
        () -> transactions.end(ID, producer, ABORT, TransactionProtocol.V1, 0));
    assertRefused(ErrorCode.PRODUCER_FENCED, () -> coordinator.bump(producer));
    assertThat(coordinator.start().epoch()).isEqualTo((short) 2);
  }

  @Test
  void idleIdExpiresAWeekAfterItsLastChange() {
    ProducerEpoch first = coordinator.start();
    coordinator.time.advance(WEEK - 1);
    coordinator.write(first, 0);
    ProducerEpoch producer = coordinator.end(first, COMMIT);
    coordinator.time.advance(WEEK - 1);
    assertThat(coordinator.view().state()).isEqualTo(TransactionState.COMPLETE_COMMIT);

    coordinator.time.advance(1);

    assertRefused(ErrorCode.TRANSACTIONAL_ID_NOT_FOUND, coordinator::view);
    assertRefused(ErrorCode.INVALID_PRODUCER_ID_MAPPING, () -> coordinator.write(producer, 0));
    assertThat(coordinator.bump(producer).id()).isNotEqualTo(producer.id());
  }

  @Test
  void commitAtTheLastEpochGivesANewProducerIdToItsRetryToo() {
    ProducerEpoch producer = coordinator.startAtLastEpoch();
    coordinator.write(producer, 0);

    ProducerEpoch next = coordinator.end(producer, COMMIT);

    assertThat(next).isEqualTo(new ProducerEpoch(producer.id() + 1, (short) 0));
    assertThat(coordinator.producers())
        .extracting(ProducerStates.Active::epoch)
        .containsExactly(Short.MAX_VALUE);
    assertThat(coordinator.end(producer, COMMIT)).isEqualTo(next);
    assertRefused(ErrorCode.INVALID_TXN_STATE, () -> coordinator.end(producer, ABORT));
    coordinator.write(next, 0);
    assertRefused(ErrorCode.INVALID_PRODUCER_ID_MAPPING, () -> coordinator.end(producer, COMMIT));
    assertThat(log.countCommittedFrom(0)).isEqualTo(1);
  }

  @Test
  void bumpAtTheLastEpochGivesANewProducerIdToItsRetryToo() {
    ProducerEpoch producer = coordinator.startAtLastEpoch();

    ProducerEpoch next = coordinator.bump(producer);

    assertThat(next).isEqualTo(new ProducerEpoch(producer.id() + 1, (short) 0));
    assertThat(coordinator.bump(producer)).isEqualTo(next);
  }

  @Test
  void fencingAtTheLastEpochStillAborts() {
    coordinator.features.setLevel("transaction.version", 1);
    ProducerEpoch producer = coordinator.startAtLastEpoch();
    coordinator.write(producer, 0);

    assertThat(coordinator.start()).isEqualTo(new ProducerEpoch(producer.id() + 1, (short) 0));

    assertThat(log.lastStableOffset()).isEqualTo(2);
    assertRefused(ErrorCode.INVALID_PRODUCER_EPOCH, () -> coordinator.write(producer, 1));
  }

  @Test
  void deletedTopicDoesNotHoldUpACommit() {
    ProducerEpoch producer = coordinator.start();
    coordinator.write(producer, 0);
    coordinator.cluster.deleteTopic(coordinator.partition.topic());

    coordinator.end(producer, COMMIT);

    assertThat(coordinator.view().state()).isEqualTo(TransactionState.COMPLETE_COMMIT);
  }

  @Test
  void abortOpenLeavesIdleProducersAlone() {
    ProducerEpoch idle = transactions.initialize("idle", null, TIMEOUT, 0);
    coordinator.write(coordinator.start(), 0);

    transactions.abortOpen(id -> true);

    assertThat(transactions.open()).isEmpty();
    assertThat(log.lastStableOffset()).isEqualTo(log.endOffset());
    assertThat(transactions.describe("idle", 0).producer()).isEqualTo(idle);
  }

  @Test
  void onlyTheCoordinatorAnswers() {
    ProducerEpoch producer = coordinator.start();

    assertRefused(ErrorCode.NOT_COORDINATOR, () -> transactions.initialize(ID, null, TIMEOUT, 1));
    assertRefused(ErrorCode.NOT_COORDINATOR, () -> transactions.add(ID, producer, List.of(), 1));
    assertRefused(
        ErrorCode.NOT_COORDINATOR,
        () -> transactions.end(ID, producer, ABORT, TransactionProtocol.V2, 1));
    assertThat(transactions.coordinatedBy(1)).isEmpty();
  }

  @Test
  void withVerificationOffAStrayWriteHangs() {
    Coordinator trusting =
        new Coordinator(Map.of("transaction.partition.verification.enable", "false"));
    ProducerEpoch producer = trusting.start();

    trusting.write(producer, 0, 11);
    trusting.time.advance(WEEK);

    assertThat(trusting.partition.log().transactions().open()).containsOnlyKeys(producer.id());
    assertThat(trusting.producers()).hasSize(1);
  }
}
