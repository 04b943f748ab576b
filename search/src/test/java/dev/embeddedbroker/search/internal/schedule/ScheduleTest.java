package dev.embeddedbroker.search.internal.schedule;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Users keep these lines in their tests, so none may ever be changed or removed here. */
class ScheduleTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "crash after write:invoices#2",
        "stall-and-crash before write:a.b_c-d#1",
        "zombie before end-transaction#3",
        "disconnect after read:orders#10",
        "error:NOT_ENOUGH_REPLICAS before write:invoices#1",
        "outage:2s before commit:billing#1",
        "evict before commit:my+group%2C+%22x%22%231#1",
        "rival after join:billing#1",
        "move-leader before write:t#1, then move-coordinator before commit:g#4",
        "crash-leader before write:t#1",
        "fail after http:POST+/charges#1",
        "zombie before sql:orders#2",
        "stall:31s before step:payment#1",
        "pause:46s after read:t#1",
        "late-poll:301s after read:t#1, then slow-thread:16 before commit:g#1",
        "error:NOT_COORDINATOR before request:InitProducerId#1",
        "slow-rebalance:6s before commit:billing-{any}#1",
        "trickle before request:Fetch#1, then restart after read:t#3",
        "second-instance after read:t#1, then registry-outage:2s after read:t#1",
        "late before write:t#1, then too-large before write:t#1",
        "denied before write:t#1, then too-large-and-crash before write:t#2",
        "late-leader before write:t#1, then add-partition after read:t#1",
        "hold-back before request:Fetch#1, then denied before request:Fetch#2",
        "warm-up before request:Fetch#1, then unavailable:61s before commit:g#1",
        "unavailable:6s before request:ListOffsets#1",
        "denied before commit:g#1, then cut-off:61s after end-transaction#1",
        "second-instance before send:t#2, then stall:6s before request:ListOffsets#1"
      })
  void printsWhatItRead(String line) {
    assertThat(Schedule.parse(line)).hasToString(line);
  }

  @Test
  void eachSortOfTransactionGetsItsOwnCrashAndZombie() {
    assertThat(
            Schedule.parse(
                    "crash after sql:a.b#1, then zombie before sql:c#2, then evict before sql:c#1")
                .strikes())
        .map(Strike::kind)
        .containsExactly("crash after sql:a.b", "zombie before sql:c", "evict before sql");
  }

  @Test
  void eachErrorAtEachApiIsAKind() {
    assertThat(
            Schedule.parse(
                    "error:NOT_COORDINATOR before request:Heartbeat#2, then error:NOT_COORDINATOR after commit:g#1")
                .strikes())
        .map(Strike::kind)
        .containsExactly(
            "error:NOT_COORDINATOR before request:Heartbeat", "error:NOT_COORDINATOR after commit");
  }

  @Test
  void readsEachPart() {
    assertThat(Schedule.parse("outage:2s after commit:my+group%231#7").strikes())
        .containsExactly(
            new Strike(FaultType.OUTAGE, "2", true, new Step(StepKind.COMMIT, "my group#1", 7)));
  }

  @Test
  void takesALineThatWasWrappedOrRetyped() {
    assertThat(Schedule.parse(" Crash\u00a0after  write:t#1 ,\r\n then evict before commit:g#2\n"))
        .hasToString("crash after write:t#1, then evict before commit:g#2");
  }

  @ParameterizedTest
  @CsvSource({
    "crash, not of the form",
    "boom after write:t#1, \"boom\" is not one of",
    "crash after write:t#0, count from 1",
    "crash after write#1, names a topic",
    "error:OOPS before write:t#1, one of Kafka's errors",
    "outage:9999s before write:t#1, 1 to 600 seconds",
    "slow-thread after read:t#1, the number of a hook",
    "late-poll:6s after write:t#1, cannot strike",
    "crash before read:t#1, only come after a read",
    "fail before write:t#1, cannot strike",
    "disconnect before sql:t#1, cannot strike",
    "crash after step:pay#1, only come before",
    "denied before request:Metadata#1, 'no request but Fetch'",
    "unavailable:61s before request:Fetch#1, 'no request but OffsetFetch'",
    "unavailable:61s after commit:g#1, 'only come before'",
    "disconnect before send:t#1, cannot strike",
    "crash after send:t#1, only come before",
    "crash before request:Nothing#1, is not one of"
  })
  void namesAMistake(String line, String why) {
    assertThatThrownBy(() -> Schedule.parse(line)).hasMessageContaining(why);
  }
}
