package frozen;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import reactor.core.Disposable;
import reactor.core.publisher.Mono;
import reactor.kafka.receiver.KafkaReceiver;
import reactor.kafka.receiver.ReceiverOptions;
import reactor.kafka.receiver.ReceiverRecord;
import reactor.kafka.sender.KafkaSender;
import reactor.kafka.sender.SenderOptions;
import reactor.util.retry.Retry;

/** Has each order's item graded and then acknowledges the order. It resubscribes on an error. */
final class Grading implements AutoCloseable {
  private final Grader grader;
  private final KafkaSender<String, String> sender;
  private final Disposable subscription;

  Grading(Map<String, Object> config, Grader grader) {
    this.grader = grader;
    sender =
        KafkaSender.create(
            SenderOptions.<String, String>create(Settings.producer(config))
                .producerProperty("acks", "all")
                .withKeySerializer(new StringSerializer())
                .withValueSerializer(new StringSerializer()));
    var options =
        ReceiverOptions.<String, String>create(Settings.consumer(config))
            .withKeyDeserializer(new StringDeserializer())
            .withValueDeserializer(new StringDeserializer())
            .subscription(List.of("orders"));
    subscription =
        KafkaReceiver.create(options)
            .receive()
            .concatMap(this::grade)
            .retryWhen(Retry.fixedDelay(Long.MAX_VALUE, Duration.ofSeconds(1)))
            .subscribe();
  }

  private Mono<Void> grade(ReceiverRecord<String, String> order) {
    return grader
        .grade(order.value())
        .map(grade -> new ProducerRecord<>("grades", order.key(), grade))
        .flatMap(grade -> sender.createOutbound().send(Mono.just(grade)).then())
        .doOnSuccess(done -> order.receiverOffset().acknowledge());
  }

  @Override
  public void close() {
    subscription.dispose();
    sender.close();
  }

  /** Another service. */
  interface Grader {
    Mono<String> grade(String item);
  }
}
