package dev.embeddedbroker.internal.report;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SpellingTest {
  @ParameterizedTest
  @CsvSource({
    "orders,order",
    "orders,ordres",
    "orders,Orders",
    "orders,orderz",
    "order-events,order_events",
    "order-events,orderEvents",
    "invoices,invoicess",
    "orders-v2,order-v2"
  })
  void slips(String one, String other) {
    assertThat(Spelling.isSlip(one, other)).isTrue();
    assertThat(Spelling.isSlip(other, one)).isTrue();
  }

  @ParameterizedTest
  @CsvSource({
    "orders,orders",
    "orders-1,orders-2",
    "orders,orders2",
    "topic-a,topic-b",
    "topicA,topicB",
    "sales-uk,sales-us",
    "input,output",
    "foo,boo",
    "orders,orders-dlt",
    "retry-1000,retry-2000"
  })
  void namesThatAreAlikeOnPurpose(String one, String other) {
    assertThat(Spelling.isSlip(one, other)).isFalse();
  }
}
