package frozen;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.kafka.receiver.KafkaReceiver;
import reactor.kafka.receiver.ReceiverOptions;
import reactor.kafka.receiver.ReceiverRecord;
import reactor.kafka.sender.KafkaSender;
import reactor.kafka.sender.SenderOptions;

/** Writes a note of thanks for each order and then acknowledges it. It restarts on an error. */
final class Thanking implements AutoCloseable {
  private final KafkaSender<String, String> sender;
  private final Disposable subscription;

  Thanking(Map<String, Object> config) {
    sender =
        KafkaSender.create(
            SenderOptions.<String, String>create(Settings.producer(config))
                .producerProperty("acks", "all")
                .producerProperty("key.serializer", StringSerializer.class)
                .producerProperty("value.serializer", StringSerializer.class));
    var options =
        ReceiverOptions.<String, String>create(Settings.consumer(config))
            .consumerProperty("key.deserializer", StringDeserializer.class)
            .consumerProperty("value.deserializer", StringDeserializer.class)
            .subscription(List.of("orders"));
    subscription =
        Flux.defer(() -> KafkaReceiver.create(options).receive())
            .concatMap(this::thank)
            .retryWhen(errors -> errors.delayElements(Duration.ofSeconds(1)))
            .subscribe();
  }

  private Mono<Void> thank(ReceiverRecord<String, String> order) {
    var note = new ProducerRecord<>("notes", order.key(), "Thanks for buying " + order.value());
    return sender
        .createOutbound()
        .send(Mono.just(note))
        .then()
        .doOnSuccess(done -> order.receiverOffset().acknowledge());
  }

  @Override
  public void close() {
    subscription.dispose();
    sender.close();
  }
}
