package dev.embeddedbroker.internal.txn;

import static org.assertj.core.api.Assertions.assertThat;

import dev.embeddedbroker.ErrorCode;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ProducerExpiryTest {
  private static final long DAY = Duration.ofDays(1).toMillis();
  private static final long CHECK_INTERVAL = Duration.ofMinutes(10).toMillis();

  private final Coordinator coordinator = new Coordinator(Map.of());
  private final ProducerEpoch producer = coordinator.transactions.newProducer();

  @Test
  void producerIsForgottenADayAfterItsLastWrite() {
    coordinator.writeIdempotent(producer, 0, coordinator.real.wallMillis());
    coordinator.time.advance(DAY - 1);
    Coordinator.assertRefused(
        ErrorCode.OUT_OF_ORDER_SEQUENCE_NUMBER,
        () -> coordinator.writeIdempotent(producer, 5, coordinator.real.wallMillis()));

    coordinator.time.advance(1);

    assertThat(coordinator.producers()).isEmpty();
  }

  @Test
  void writeAfterAJumpIsNotBornExpired() {
    coordinator.time.advance(30 * DAY);
    coordinator.writeIdempotent(producer, 0, coordinator.real.wallMillis());

    coordinator.time.advance(DAY - 1);

    assertThat(coordinator.producers()).hasSize(1);
  }

  @Test
  void retryOfAnOldRecordIsRecognisedUntilTheNextCheck() {
    coordinator.writeIdempotent(producer, 0, 100);
    coordinator.real.pass(CHECK_INTERVAL - 1);
    coordinator.writeIdempotent(producer, 0, 100);
    assertThat(coordinator.partition.log().endOffset()).isEqualTo(1);

    coordinator.real.pass(1);

    assertThat(coordinator.producers()).isEmpty();
  }
}
