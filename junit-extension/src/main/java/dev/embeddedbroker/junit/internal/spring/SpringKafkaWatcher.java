package dev.embeddedbroker.junit.internal.spring;

import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.Producer;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.kafka.config.KafkaListenerEndpointRegistry;
import org.springframework.kafka.core.DefaultKafkaProducerFactory;
import org.springframework.kafka.core.KafkaTemplate;
import org.springframework.kafka.core.ProducerFactory;
import org.springframework.kafka.core.RoutingKafkaTemplate;
import org.springframework.kafka.listener.MessageListenerContainer;

/** Notes the clients that spring-kafka makes. It changes no bean's behaviour. */
final class SpringKafkaWatcher implements BeanPostProcessor {
  private final ApplicationClients clients;

  SpringKafkaWatcher(ApplicationClients clients) {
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
    } else if (bean instanceof KafkaListenerEndpointRegistry registry) {
      clients.addGroups(() -> groupsOf(registry.getListenerContainers()));
    } else if (bean instanceof MessageListenerContainer container) {
      clients.addGroups(() -> groupsOf(List.of(container)));
    }
    return bean;
  }

  private <K, V> void watch(ProducerFactory<K, V> factory) {
    if (factory instanceof DefaultKafkaProducerFactory) {
      factory.addListener(
          new ProducerFactory.Listener<>() {
            @Override
            public void producerAdded(String id, Producer<K, V> producer) {
              clients.addProducer(producer, producer::flush);
            }

            @Override
            public void producerRemoved(String id, Producer<K, V> producer) {
              clients.removeProducer(producer);
            }
          });
    }
  }

  private static Stream<String> groupsOf(Collection<MessageListenerContainer> containers) {
    return containers.stream()
        .filter(container -> container.isRunning() && !container.isPauseRequested())
        .flatMap(container -> Stream.ofNullable(container.getGroupId()));
  }
}
