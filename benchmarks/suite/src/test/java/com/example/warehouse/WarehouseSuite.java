package com.example.warehouse;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.Probe;
import java.util.Collections;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

abstract class WarehouseSuite {
  static final String[] TOPICS = {"movements", "levels", "rejects"};

  private final String article = UUID.randomUUID().toString();
  private Map<String, Object> connection;
  private Warehouse warehouse;
  private Probe kafka;

  /** Gives the config that reaches this test's broker, on which the topics exist. */
  abstract Map<String, Object> connect();

  void disconnect() {}

  @BeforeEach
  void start() {
    connection = connect();
    kafka = new Probe(connection.get("bootstrap.servers"), "levels", "rejects");
    warehouse = new Warehouse(connection);
  }

  @AfterEach
  void stop() throws InterruptedException {
    warehouse.stop();
    kafka.close();
    disconnect();
  }

  @ParameterizedTest
  @CsvSource({
    "1, 1",
    "0, 0",
    "5 5, 10",
    "5 -5, 0",
    "9 -4 2, 7",
    "999999 1, 1000000",
    "3 -1 -1 -1, 0",
    "007, 7"
  })
  void sumsMovements(String movements, String level) throws Exception {
    String[] each = movements.split(" ");
    kafka.send("movements", article, each);

    assertThat(kafka.awaitValues("levels", article, each.length)).endsWith(level);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "one", "1.5", " 1", "1234567", "+1"})
  void rejectsWhatIsNoNumber(String movement) throws Exception {
    kafka.send("movements", article, movement);

    assertThat(kafka.awaitValues("rejects", article, 1)).containsExactly("not a number");
  }

  @ParameterizedTest
  @ValueSource(strings = {"-1", "1 -2", "5 -3 -3", "0 -1", "9 -9 -9"})
  void rejectsWhatIsNotInStock(String movements) throws Exception {
    kafka.send("movements", article, movements.split(" "));

    assertThat(kafka.awaitValues("rejects", article, 1)).containsExactly("out of stock");
  }

  @ParameterizedTest
  @ValueSource(ints = {10, 100, 501, 1000})
  void keepsTheOrder(int count) throws Exception {
    kafka.send("movements", article, Collections.nCopies(count, "1").toArray(String[]::new));

    assertThat(kafka.awaitValues("levels", article, count).stream().map(Integer::valueOf).toList())
        .hasSize(count)
        .isSorted();
  }

  @ParameterizedTest
  @ValueSource(strings = {"1", "-1", "one", ""})
  void commitsAMovement(String movement) throws Exception {
    kafka.awaitCommitted("warehouse", kafka.send("movements", article, movement));
  }

  @ParameterizedTest
  @ValueSource(strings = {"1", "2", "3"})
  void doesNotRepeatAMovementAfterARestart(String first) throws Exception {
    kafka.send("movements", article, first);
    kafka.awaitValues("levels", article, 1);

    warehouse.stop();
    warehouse = new Warehouse(connection);
    kafka.send("movements", article, "7");

    assertThat(kafka.awaitValues("levels", article, 2)).containsExactly(first, "7");
  }
}
