package dev.embeddedbroker.junit;

import dev.embeddedbroker.Broker;
import org.apache.kafka.common.serialization.StringSerializer;
import org.springframework.context.annotation.Bean;
import org.springframework.kafka.core.DefaultKafkaProducerFactory;
import org.springframework.kafka.core.KafkaTemplate;

/** Gives a context without Spring Boot a template that sends to its broker. */
class TemplateBeans {
  @Bean
  DefaultKafkaProducerFactory<String, String> producers(Broker broker) {
    return new DefaultKafkaProducerFactory<>(
        broker.clientConfig(), new StringSerializer(), new StringSerializer());
  }

  @Bean
  KafkaTemplate<String, String> kafkaTemplate(
      DefaultKafkaProducerFactory<String, String> producers) {
    return new KafkaTemplate<>(producers);
  }
}
