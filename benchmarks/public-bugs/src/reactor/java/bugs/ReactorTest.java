package bugs;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import dev.embeddedbroker.junit.FaultTest;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.errors.RebalanceInProgressException;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;
import reactor.kafka.receiver.KafkaReceiver;
import reactor.kafka.receiver.ReceiverOptions;

@EmbeddedBroker(topics = {"orders:2", "invoices"})
class ReactorTest {
  @FaultTest
  void acknowledgesOutOfOrder(Broker broker) {
    Shop.order(broker, 0, 8);
    try (var app = broker.application(ReactorTest::start)) {
      broker.topic("invoices").awaitRecords(1);
      Shop.order(broker, 8, 24);
      broker.flow("orders", "invoices").assertAtLeastOnce();
      broker.group(Shop.GROUP).awaitCaughtUp();
    }
  }

  @FaultTest
  void rebalancesCooperatively(Broker broker) {
    Shop.order(broker, 0, 12);
    Restarts restarts = new Restarts();
    try (var app = broker.application(address -> startInOrder(address, restarts))) {
      broker.flow("orders", "invoices").assertAtLeastOnce();
      broker.group(Shop.GROUP).awaitCaughtUp();
    }
    restarts.assertNoneFor(RebalanceInProgressException.class);
  }

  private static AutoCloseable startInOrder(Map<String, Object> address, Restarts restarts) {
    Shop shop = new Shop(address);
    ReceiverOptions<String, String> options =
        ReceiverOptions.<String, String>create(Shop.consumerConfig(address, Shop.COOPERATIVE))
            .subscription(List.of("orders"));
    Disposable running =
        Flux.defer(() -> KafkaReceiver.create(options).receive())
            .concatMap(
                order ->
                    Mono.fromRunnable(
                            () -> {
                              shop.bill(order);
                              order.receiverOffset().acknowledge();
                            })
                        .subscribeOn(Schedulers.boundedElastic()))
            .doOnError(restarts::add)
            .retry()
            .subscribe();
    return () -> {
      running.dispose();
      shop.close();
    };
  }

  private static AutoCloseable start(Map<String, Object> address) {
    Shop shop = new Shop(address);
    ReceiverOptions<String, String> options =
        ReceiverOptions.<String, String>create(Shop.consumerConfig(address))
            .subscription(List.of("orders"))
            .maxDeferredCommits(8);
    Disposable running =
        Flux.defer(() -> KafkaReceiver.create(options).receive())
            .flatMap(
                order ->
                    Mono.fromRunnable(
                            () -> {
                              Shop.work(order.offset() % 3 * 100);
                              shop.bill(order);
                              order.receiverOffset().acknowledge();
                            })
                        .subscribeOn(Schedulers.boundedElastic()))
            .retry()
            .subscribe();
    return () -> {
      running.dispose();
      shop.close();
    };
  }
}
