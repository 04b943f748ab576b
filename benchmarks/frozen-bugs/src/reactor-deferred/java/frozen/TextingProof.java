package frozen;

import dev.embeddedbroker.Api;
import dev.embeddedbroker.Broker;
import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.junit.EmbeddedBroker;
import java.time.Duration;
import org.junit.jupiter.api.Test;

@EmbeddedBroker(
    topics = {"orders:1", "texts:1"},
    skipIdleTime = true)
class TextingProof {
  @Test
  void withNoFault(Broker broker) {
    new TextingTest().textsAndCommitsEachOrder(broker);
  }

  /** The first commit is still unanswered when the second is sent, and then both fail. */
  @Test
  void withTheFault(Broker broker) {
    var commits = broker.faults().on(Api.OFFSET_COMMIT);
    commits.delay(Duration.ofMillis(5500));
    commits.times(2).failWith(ErrorCode.COORDINATOR_LOAD_IN_PROGRESS);
    new TextingTest().textsAndCommitsEachOrder(broker);
  }
}
