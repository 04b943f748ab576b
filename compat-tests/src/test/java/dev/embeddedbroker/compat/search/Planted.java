package dev.embeddedbroker.compat.search;

import dev.embeddedbroker.Application;
import dev.embeddedbroker.Broker;
import dev.embeddedbroker.Flow;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A small application with a switch that plants one bug in it, and the test that its team would
 * write.
 */
record Planted(String name, int nodes, Check test) {
  private static final int ORDERS = 6;

  /** Runs the test on the application with the bug, or on its sound twin. */
  interface Check {
    void run(Broker broker, boolean sound) throws Exception;
  }

  /** Starts an instance. */
  interface Starter {
    AutoCloseable start(Map<String, Object> address, boolean sound);
  }

  static List<Planted> all() {
    return Stream.of(LossBugs.all(), RepeatBugs.all(), PublisherBugs.all())
        .flatMap(List::stream)
        .toList();
  }

  static Planted named(String name) {
    return all().stream()
        .filter(each -> each.name.equals(name))
        .findFirst()
        .orElseThrow(() -> new IllegalArgumentException("There is no application " + name));
  }

  static Planted atLeastOnce(String name, Starter starter) {
    return billing(name, starter, Flow::assertAtLeastOnce);
  }

  static Planted exactlyOnce(String name, Starter starter) {
    return billing(name, starter, Flow::assertExactlyOnce);
  }

  /** Orders come in two waves, as they would on a quiet day. */
  private static Planted billing(String name, Starter starter, Consumer<Flow> guarantee) {
    return new Planted(
        name,
        1,
        (broker, sound) -> {
          sendOrders(broker, 0, ORDERS / 2);
          try (Application app = broker.application(address -> starter.start(address, sound))) {
            broker.topic("invoices").awaitRecords(1);
            sendOrders(broker, ORDERS / 2, ORDERS);
            guarantee.accept(broker.flow("orders", "invoices"));
          }
        });
  }

  static void sendOrders(Broker broker, int from, int until) {
    IntStream.range(from, until)
        .forEach(number -> broker.topic("orders").send("order-" + number, "tea"));
  }

  @Override
  public String toString() {
    return name;
  }
}
