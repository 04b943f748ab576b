package frozen;

import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.springframework.kafka.core.DefaultKafkaConsumerFactory;
import org.springframework.kafka.core.DefaultKafkaProducerFactory;
import org.springframework.kafka.core.KafkaTemplate;
import org.springframework.kafka.listener.BatchMessageListener;
import org.springframework.kafka.listener.CommonContainerStoppingErrorHandler;
import org.springframework.kafka.listener.CommonDelegatingErrorHandler;
import org.springframework.kafka.listener.ContainerProperties;
import org.springframework.kafka.listener.DefaultErrorHandler;
import org.springframework.kafka.listener.KafkaMessageListenerContainer;
import org.springframework.util.backoff.FixedBackOff;

/** Looks up a batch of orders in the catalog. A failed batch is tried again, unless forbidden. */
final class Catalog implements AutoCloseable {
  private final Runnable lookUp;
  private final DefaultKafkaProducerFactory<String, String> producers;
  private final KafkaTemplate<String, String> template;
  private final KafkaMessageListenerContainer<String, String> container;

  Catalog(Map<String, Object> config, Runnable lookUp) {
    this.lookUp = lookUp;
    producers =
        new DefaultKafkaProducerFactory<>(
            Settings.producer(config), new StringSerializer(), new StringSerializer());
    template = new KafkaTemplate<>(producers);
    var properties = new ContainerProperties("orders");
    BatchMessageListener<String, String> listener = this::describe;
    properties.setMessageListener(listener);
    var errors = new CommonDelegatingErrorHandler(new DefaultErrorHandler(new FixedBackOff()));
    errors.setCauseChainTraversing(true);
    errors.addDelegate(AuthorizationException.class, new CommonContainerStoppingErrorHandler());
    var consumers =
        new DefaultKafkaConsumerFactory<>(
            Settings.consumer(config), new StringDeserializer(), new StringDeserializer());
    container = new KafkaMessageListenerContainer<>(consumers, properties);
    container.setCommonErrorHandler(errors);
    container.start();
  }

  private void describe(List<ConsumerRecord<String, String>> orders) {
    lookUp.run();
    for (var order : orders) {
      template.send("descriptions", order.key(), "A tin of " + order.value()).join();
    }
  }

  @Override
  public void close() {
    container.stop();
    producers.destroy();
  }
}
