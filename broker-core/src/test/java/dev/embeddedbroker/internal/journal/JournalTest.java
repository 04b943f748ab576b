package dev.embeddedbroker.internal.journal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.embeddedbroker.Api;
import dev.embeddedbroker.Broker;
import dev.embeddedbroker.Clients;
import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.PartitionId;
import dev.embeddedbroker.RecordedRequest;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;

class JournalTest {
  private final Journal journal = new Journal();

  @Test
  void floodOfOneKindPushesOutNoOtherKind() {
    journal.answered(arrive(Api.PRODUCE, "refused"), Set.of(ErrorCode.MESSAGE_TOO_LARGE));
    journal.faultHit(arrive(Api.FETCH, "hit"), "hold");
    arrive(Api.JOIN_GROUP, "plain");
    for (int i = 0; i < 10_000; i++) {
      journal.answered(arrive(Api.HEARTBEAT, "flood"), Set.of());
    }
    assertThat(journal.requests())
        .hasSizeBetween(4_000, 6_000)
        .extracting(RecordedRequest::clientId)
        .startsWith("refused", "hit", "plain", "flood");

    for (int i = 0; i < 10_000; i++) {
      journal.answered(arrive(Api.HEARTBEAT, "flood"), Set.of(ErrorCode.REBALANCE_IN_PROGRESS));
      arrive(Api.PRODUCE, "flood");
    }
    assertThat(journal.requests().get(0).errors()).containsExactly(ErrorCode.MESSAGE_TOO_LARGE);
  }

  @Test
  void longNamesCountAgainstTheBound() {
    String name = "x".repeat(30_000);
    for (int i = 0; i < 1_000; i++) {
      arrive(Api.METADATA, name);
    }
    assertThat(journal.requests()).hasSizeBetween(1, 100);
  }

  @Test
  void requestFromBeforeAClearDoesNotComeBackWithItsError() {
    Entry parked = arrive(Api.JOIN_GROUP, "old");
    journal.clear();
    journal.answered(parked, Set.of(ErrorCode.UNKNOWN_MEMBER_ID));
    assertThat(journal.requests()).isEmpty();
  }

  @Test
  void clientsRequestsAreListedWithTheirNestedErrors() {
    try (Broker broker =
            Broker.builder().topic("orders", 1, Map.of("max.message.bytes", 200)).start();
        var producer = Clients.producer(broker, "client.id", "shop")) {
      assertThatThrownBy(
              () -> producer.send(new ProducerRecord<>("orders", "secret".repeat(100))).get())
          .hasMessageContaining("RecordTooLarge");

      assertThat(broker.requests())
          .filteredOn(request -> request.api() == Api.PRODUCE)
          .singleElement()
          .satisfies(
              request -> {
                assertThat(request.clientId()).isEqualTo("shop");
                assertThat(request.partitions()).containsExactly(new PartitionId("orders", 0));
                assertThat(request.errors()).containsExactly(ErrorCode.MESSAGE_TOO_LARGE);
                assertThat(request.answered()).isTrue();
                assertThat(request.toString()).contains("orders-0").doesNotContain("secret");
              });
    }
  }

  private Entry arrive(Api api, String clientId) {
    return journal.arrived(
        new RequestValue.Arrival(api, 0, clientId, 0, 0, Set.of(), Set.of(), Set.of(), Set.of()));
  }
}
