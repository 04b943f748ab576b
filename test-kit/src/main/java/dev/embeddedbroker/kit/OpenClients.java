package dev.embeddedbroker.kit;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.kit.internal.clients.ClientFactory;
import dev.embeddedbroker.kit.internal.clients.ClientRequest;
import java.lang.reflect.Type;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.atomic.AtomicInteger;

/** Makes clients, and closes each with the test or else with the class that it was made in. */
final class OpenClients {
  private final Deque<Runnable> classClients = new ConcurrentLinkedDeque<>();
  private final Deque<Runnable> testClients = new ConcurrentLinkedDeque<>();
  private final AtomicInteger runningTests = new AtomicInteger();

  Object create(Broker broker, Class<?> type, List<Type> typeArguments, String[] config) {
    ClientRequest request =
        new ClientRequest(
            "The test's " + type.getSimpleName(),
            type,
            typeArguments,
            List.of(config),
            "",
            void.class,
            void.class);
    return new ClientFactory(
            broker, request, (runningTests.get() > 0 ? testClients : classClients)::push)
        .create();
  }

  void testBegan() {
    runningTests.incrementAndGet();
  }

  /** Tests that run side by side keep their clients until the last of them ends. */
  void testEnded() {
    if (runningTests.decrementAndGet() == 0) {
      closeAll(testClients);
    }
  }

  void close() {
    closeAll(testClients);
    closeAll(classClients);
  }

  private static void closeAll(Deque<Runnable> clients) {
    for (Runnable closing = clients.poll(); closing != null; closing = clients.poll()) {
      closing.run();
    }
  }
}
