package com.example;

import org.apache.kafka.common.TopicPartition;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.kafka.core.KafkaTemplate;
import org.springframework.kafka.listener.DeadLetterPublishingRecoverer;
import org.springframework.kafka.listener.DefaultErrorHandler;
import org.springframework.util.backoff.FixedBackOff;

@SpringBootApplication
public class BillingApplication {
  public static void main(String[] args) {
    SpringApplication.run(BillingApplication.class, args);
  }

  /** Tries an order three times, and then moves it to the dead-letter topic. */
  @Bean
  DefaultErrorHandler errorHandler(KafkaTemplate<String, String> template) {
    var deadLetters =
        new DeadLetterPublishingRecoverer(
            template, (order, failure) -> new TopicPartition("dead-orders", -1));
    return new DefaultErrorHandler(deadLetters, new FixedBackOff(10, 2));
  }
}
