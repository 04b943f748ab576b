package frozen;

import dev.embeddedbroker.Api;
import dev.embeddedbroker.Broker;
import dev.embeddedbroker.Fault;
import dev.embeddedbroker.junit.EmbeddedBroker;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@EmbeddedBroker(
    topics = {"pulses:1", "totals:1"},
    skipIdleTime = true)
class MetersProof {
  private static final Duration LONG = Duration.ofMinutes(5);

  @Test
  void withNoFault(Broker broker, @TempDir Path volumes) {
    new MetersTest().countsEachPulseOnce(broker, volumes);
  }

  /**
   * The answers to the second commit are lost until it times out, so the task wipes its store. The
   * application restarts while the task waits for its changelog.
   */
  @Test
  void withTheFault(Broker broker, @TempDir Path volumes) {
    try (var app = broker.application(config -> new Meters(config, volumes))) {
      MetersTest.sendPulses(broker, 1);
      MetersTest.totals(broker).assertExactlyOnce();
      broker.faults().on(Api.END_TXN).afterDoingTheWork().times(2).neverAnswer();
      Fault restoration = broker.faults().on(Api.FETCH).topic("billing-counts-changelog").hold();
      MetersTest.sendPulses(broker, 2);
      restoration.awaitHits(1, LONG);
      app.restart();
      restoration.remove();
      broker.group("billing").awaitCaughtUp(LONG);
      MetersTest.sendPulses(broker, 3);
      broker.topic("totals").awaitRecords(6, LONG);
      MetersTest.totals(broker).assertExactlyOnce();
    }
  }
}
