package com.example.shop;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.Probe;
import java.util.Collections;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.test.context.SpringBootTest;

@SpringBootTest
abstract class ShopSuite {
  private final String order = UUID.randomUUID().toString();
  @Autowired private Listeners listeners;
  private Probe kafka;

  @BeforeEach
  void connect(@Value("${spring.kafka.bootstrap-servers}") String address) {
    kafka = new Probe(address, "invoices", "receipts", "orders-dlt", "payments-dlt");
  }

  @AfterEach
  void disconnect() {
    kafka.close();
  }

  @ParameterizedTest
  @CsvSource({"tea, 250", "coffee, 300", "cake, 420"})
  void billsAnOrder(String item, int cents) throws Exception {
    kafka.send("orders", order, item);

    assertThat(kafka.awaitValues("invoices", order, 1)).containsExactly(cents + " cents");
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3, 5, 10})
  void billsEachItem(int count) throws Exception {
    kafka.send("orders", order, Collections.nCopies(count, "tea").toArray(String[]::new));

    assertThat(kafka.awaitValues("invoices", order, count))
        .hasSize(count)
        .containsOnly("250 cents");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "TEA", "tea ", "soup", "{}"})
  void setsAsideAnUnknownItem(String item) throws Exception {
    kafka.send("orders", order, item);

    assertThat(kafka.awaitValues("orders-dlt", order, 1)).containsExactly(item);
  }

  @ParameterizedTest
  @ValueSource(strings = {"tea", "coffee", "cake"})
  void goesOnAfterAnUnknownItem(String item) throws Exception {
    kafka.send("orders", order, "soup", item);

    assertThat(kafka.awaitValues("invoices", order, 1)).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"tea", "coffee", "cake", "soup"})
  void commitsAnOrder(String item) throws Exception {
    kafka.awaitCommitted("shop", kafka.send("orders", order, item));
  }

  @ParameterizedTest
  @ValueSource(strings = {"tea", "coffee", "cake"})
  void booksTheInvoice(String item) throws Exception {
    kafka.send("orders", order, item);

    Probe.until(() -> listeners.isBooked(order));
  }

  @ParameterizedTest
  @ValueSource(strings = {"card", "cash", "voucher", "transfer", "cheque"})
  void givesAReceipt(String means) throws Exception {
    kafka.send("orders", order, "tea");
    Probe.until(() -> listeners.isBooked(order));

    kafka.send("payments", order, means);

    assertThat(kafka.awaitValues("receipts", order, 1)).containsExactly("paid by " + means);
  }

  @ParameterizedTest
  @ValueSource(strings = {"card", "cash", "voucher"})
  void retriesAPaymentWithNoInvoiceAndSetsItAside(String means) throws Exception {
    kafka.send("payments", order, means);

    assertThat(kafka.awaitValues("payments-dlt", order, 1)).containsExactly(means);
  }
}
