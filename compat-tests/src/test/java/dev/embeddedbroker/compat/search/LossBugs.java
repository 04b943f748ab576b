package dev.embeddedbroker.compat.search;

import dev.embeddedbroker.Application;
import dev.embeddedbroker.Broker;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;

/** Consumers that promise at least once, and lose records. */
final class LossBugs {
  private static final long BATCH_MILLIS = 150;

  private LossBugs() {}

  static List<Planted> all() {
    return List.of(
        Planted.atLeastOnce(
            "commits-first",
            (address, sound) ->
                new Service.Plan()
                    .start(address, sound ? Service::atLeastOnce : LossBugs::commitFirst)),
        Planted.atLeastOnce(
            "commits-without-flush",
            (address, sound) ->
                new Service.Plan()
                    .start(
                        address,
                        (service, orders) -> {
                          if (sound) {
                            service.atLeastOnce(orders);
                          } else {
                            commitAfterSend(service, orders, false);
                          }
                        })),
        Planted.atLeastOnce("auto-commits-past-its-worker", LossBugs::withWorker),
        Planted.atLeastOnce("batches-in-memory", LossBugs::batching),
        Planted.atLeastOnce(
            "dies-on-a-failed-commit",
            (address, sound) ->
                new Service.Plan()
                    .onFailure(sound ? Service::rewind : Service::stop)
                    .start(address, Service::atLeastOnce)),
        Planted.atLeastOnce("swallows-a-failed-send", LossBugs::impatient),
        Planted.atLeastOnce("keeps-its-place-after-an-abort", LossBugs::aborting),
        new Planted("seeks-to-the-end", 1, LossBugs::seeking));
  }

  private static void commitFirst(Service service, ConsumerRecords<String, String> orders)
      throws Exception {
    if (!orders.isEmpty()) {
      service.consumer.commitSync();
      service.sendAndWait(orders);
    }
  }

  private static void commitAfterSend(
      Service service, ConsumerRecords<String, String> orders, boolean flushes) {
    if (!orders.isEmpty()) {
      service.send(orders);
      if (flushes) {
        service.producer.flush();
      }
      service.consumer.commitSync();
    }
  }

  private static AutoCloseable withWorker(Map<String, Object> address, boolean sound) {
    ExecutorService worker = Executors.newSingleThreadExecutor();
    Service billing =
        new Service.Plan()
            .consumer("enable.auto.commit", true)
            .start(
                address,
                (service, orders) -> {
                  Future<?> done =
                      worker.submit(
                          () -> {
                            service.sendAndWait(orders);
                            return null;
                          });
                  if (sound) {
                    awaitOrSeekBack(service, orders, done);
                  }
                });
    return () -> {
      billing.close();
      worker.shutdown();
    };
  }

  /** A consumer that is closed commits its position, also past records whose work has failed. */
  private static void awaitOrSeekBack(
      Service service, ConsumerRecords<String, String> orders, Future<?> done)
      throws InterruptedException {
    try {
      done.get();
    } catch (ExecutionException failed) {
      orders
          .partitions()
          .forEach(each -> service.consumer.seek(each, orders.records(each).get(0).offset()));
    }
  }

  private static AutoCloseable batching(Map<String, Object> address, boolean sound) {
    List<ConsumerRecord<String, String>> batch = new ArrayList<>();
    AtomicLong due = new AtomicLong();
    return new Service.Plan()
        .start(
            address,
            (service, orders) -> {
              if (batch.isEmpty()) {
                due.set(System.currentTimeMillis() + BATCH_MILLIS);
              }
              orders.forEach(batch::add);
              boolean sends = !batch.isEmpty() && System.currentTimeMillis() >= due.get();
              if (sends) {
                service.sendAndWait(batch);
                batch.clear();
              }
              if (sound ? sends : !orders.isEmpty()) {
                service.consumer.commitSync();
              }
            });
  }

  private static AutoCloseable impatient(Map<String, Object> address, boolean sound) {
    return new Service.Plan()
        .producer("request.timeout.ms", 500)
        .producer("delivery.timeout.ms", 1000)
        .start(
            address,
            sound
                ? Service::atLeastOnce
                : (service, orders) -> commitAfterSend(service, orders, true));
  }

  private static AutoCloseable aborting(Map<String, Object> address, boolean sound) {
    Service.Plan plan =
        new Service.Plan().consumer("group.protocol", "consumer").transactional("billing");
    return (sound ? plan : plan.onFailure(Service::abort)).start(address, Service::exactlyOnce);
  }

  private static void seeking(Broker broker, boolean sound) {
    Service.Plan plan =
        new Service.Plan()
            .onAssigned(
                (service, partitions) -> {
                  if (!sound) {
                    service.consumer.seekToEnd(partitions);
                  }
                });
    try (Application app =
        broker.application(address -> plan.start(address, Service::atLeastOnce))) {
      broker.group("billing").awaitStable(1);
      Planted.sendOrders(broker, 0, 3);
      broker.flow("orders", "invoices").assertAtLeastOnce();
    }
  }
}
