package dev.embeddedbroker.simulator.internal;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SqlStepsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "update lease set holder = ? where expires < now()|true",
        "SELECT * FROM outbox WHERE next_try <= CURRENT_TIMESTAMP|true",
        "delete from seen where at < clock_timestamp() - interval '1 hour'|true",
        "select word from keywords where word <> ALL ('{abs,current_timestamp}')|false",
        "update orders set changed = now() where id = ?|false",
        "create table orders (created timestamp default now())|false",
        "select * from orders where known(id) and event_timestamp < ?|false"
      })
  void onlyAConditionGoesByTheDatabasesClock(String sql, boolean expected) {
    assertThat(SqlSteps.goesByTheDatabasesClock(sql)).isEqualTo(expected);
  }
}
