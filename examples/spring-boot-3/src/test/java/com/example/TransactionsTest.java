package com.example;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.StoredRecord;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;

@BillingIntegration
class TransactionsTest {
  @Autowired Ledger ledger;

  @Test
  void booksAWholeBasket(Broker broker) {
    ledger.book("tea", "cake");

    assertThat(broker.topic("ledger").awaitRecords(2))
        .extracting(StoredRecord::keyAsString)
        .containsExactly("tea", "cake");
  }

  @Test
  void booksNothingOfABasketThatFails(Broker broker) {
    assertThatIllegalArgumentException().isThrownBy(() -> ledger.book("tea", "unicorn"));

    assertThat(broker.topic("ledger").includingUncommitted().records()).hasSize(1);
    assertThat(broker.topic("ledger").records()).isEmpty();
  }
}
