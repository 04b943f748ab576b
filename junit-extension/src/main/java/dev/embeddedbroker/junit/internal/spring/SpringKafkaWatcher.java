package dev.embeddedbroker.junit.internal.spring;

import dev.embeddedbroker.kit.internal.shared.ApplicationProducers;
import org.apache.kafka.clients.producer.Producer;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.kafka.core.DefaultKafkaProducerFactory;
import org.springframework.kafka.core.KafkaTemplate;
import org.springframework.kafka.core.ProducerFactory;
import org.springframework.kafka.core.RoutingKafkaTemplate;

/** Notes the producers that spring-kafka makes. It changes no bean's behaviour. */
final class SpringKafkaWatcher implements BeanPostProcessor {
  private final ApplicationProducers clients;

  SpringKafkaWatcher(ApplicationProducers clients) {
    this.clients = clients;
  }

  @Override
  public Object postProcessBeforeInitialization(Object bean, String name) {
    if (bean instanceof ProducerFactory<?, ?> factory) {
      watch(factory);
    } else if (bean instanceof KafkaTemplate<?, ?> template
        && !(bean instanceof RoutingKafkaTemplate)) {
      // Its factory need not be a bean.
      watch(template.getProducerFactory());
    }
    return bean;
  }

  private <K, V> void watch(ProducerFactory<K, V> factory) {
    if (factory instanceof DefaultKafkaProducerFactory) {
      factory.addListener(
          new ProducerFactory.Listener<>() {
            @Override
            public void producerAdded(String id, Producer<K, V> producer) {
              clients.add(producer, producer::flush);
            }

            @Override
            public void producerRemoved(String id, Producer<K, V> producer) {
              clients.remove(producer);
            }
          });
    }
  }
}
