package com.example;

import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.kafka.core.KafkaTemplate;
import org.springframework.kafka.listener.DeadLetterPublishingRecoverer;
import org.springframework.kafka.listener.DefaultErrorHandler;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.util.backoff.FixedBackOff;

/** Takes orders from Kafka and over HTTP, charges and stores each once, and announces it. */
@SpringBootApplication
@EnableScheduling
public class OrderService {
  public static void main(String[] arguments) {
    SpringApplication.run(OrderService.class, arguments);
  }

  /** Only an order that can never succeed is set aside. Any other failure passes in time. */
  @Bean
  DefaultErrorHandler errorHandler(KafkaTemplate<?, ?> kafka) {
    var deadLetters = new DeadLetterPublishingRecoverer(kafka);
    var handler =
        new DefaultErrorHandler(
            deadLetters, new FixedBackOff(1000, FixedBackOff.UNLIMITED_ATTEMPTS));
    handler.addNotRetryableExceptions(NotOnTheMenuException.class);
    return handler;
  }
}
