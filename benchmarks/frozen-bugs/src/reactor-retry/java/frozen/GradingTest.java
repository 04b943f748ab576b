package frozen;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import dev.embeddedbroker.junit.FaultTest;
import reactor.core.publisher.Mono;

/** reactor-kafka#19: a receiver's flux that was retried after an error delivered nothing more. */
@EmbeddedBroker(topics = {"orders:1", "grades:1"})
class GradingTest {
  @FaultTest
  void gradesEachOrder(Broker broker) {
    check(broker, () -> broker.step("grader"));
  }

  static void check(Broker broker, Runnable call) {
    Grading.Grader grader = item -> Mono.fromRunnable(call).thenReturn("fine " + item);
    Orders.send(broker, 1, 3);
    try (var app = broker.application(config -> new Grading(config, grader))) {
      broker.flow("orders", "grades").assertAtLeastOnce();
      Orders.send(broker, 4, 6);
      broker.flow("orders", "grades").assertAtLeastOnce();
    }
  }
}
