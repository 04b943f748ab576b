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

/** Starts one text message a second, and acknowledges each order whenever its text is written. */
final class Texting implements AutoCloseable {
  private static final Duration SECOND = Duration.ofSeconds(1);

  private final KafkaSender<String, String> sender;
  private final Disposable subscription;

  Texting(Map<String, Object> config) {
    sender =
        KafkaSender.create(
            SenderOptions.<String, String>create(Settings.producer(config))
                .withKeySerializer(new StringSerializer())
                .withValueSerializer(new StringSerializer()));
    var options =
        ReceiverOptions.<String, String>create(Settings.consumer(config))
            .withKeyDeserializer(new StringDeserializer())
            .withValueDeserializer(new StringDeserializer())
            .maxDeferredCommits(100)
            .subscription(List.of("orders"));
    subscription =
        KafkaReceiver.create(options)
            .receive()
            .delayElements(SECOND)
            .flatMap(this::text)
            .retryWhen(Retry.fixedDelay(Long.MAX_VALUE, SECOND))
            .subscribe();
  }

  private Mono<Void> text(ReceiverRecord<String, String> order) {
    var text = new ProducerRecord<>("texts", order.key(), "We have your " + order.value());
    return sender
        .createOutbound()
        .send(Mono.just(text))
        .then()
        .doOnSuccess(done -> order.receiverOffset().acknowledge());
  }

  @Override
  public void close() {
    subscription.dispose();
    sender.close();
  }
}
