package frozen;

import dev.embeddedbroker.Broker;

final class Orders {
  private Orders() {}

  /** Sends the orders with these numbers, both included. */
  static void send(Broker broker, int first, int last) {
    for (int number = first; number <= last; number++) {
      broker.topic("orders").send("order-" + number, "tea");
    }
  }
}
