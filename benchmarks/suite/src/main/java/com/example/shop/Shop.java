package com.example.shop;

import java.util.stream.Stream;
import org.apache.kafka.clients.admin.NewTopic;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.kafka.core.KafkaAdmin;
import org.springframework.kafka.core.KafkaTemplate;
import org.springframework.kafka.listener.DeadLetterPublishingRecoverer;
import org.springframework.kafka.listener.DefaultErrorHandler;
import org.springframework.util.backoff.FixedBackOff;

/** A Spring Boot service with three listeners in one group, retries and dead letters. */
@SpringBootApplication
public class Shop {
  @Bean
  KafkaAdmin.NewTopics topics() {
    return new KafkaAdmin.NewTopics(
        Stream.of("orders", "invoices", "payments", "receipts", "orders-dlt", "payments-dlt")
            .map(name -> new NewTopic(name, 3, (short) 1))
            .toArray(NewTopic[]::new));
  }

  @Bean
  DefaultErrorHandler errorHandler(KafkaTemplate<?, ?> template) {
    var handler =
        new DefaultErrorHandler(
            new DeadLetterPublishingRecoverer(template), new FixedBackOff(0, 2));
    handler.addNotRetryableExceptions(IllegalArgumentException.class);
    return handler;
  }
}
