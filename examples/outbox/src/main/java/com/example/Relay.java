package com.example;

import org.springframework.kafka.core.KafkaTemplate;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;
import org.springframework.transaction.annotation.Transactional;

/** Sends each row of the outbox at least once. */
@Component
class Relay {
  private final Outbox outbox;
  private final KafkaTemplate<String, String> kafka;

  Relay(Outbox outbox, KafkaTemplate<String, String> kafka) {
    this.outbox = outbox;
    this.kafka = kafka;
  }

  @Scheduled(fixedDelay = 1000)
  @Transactional
  void send() {
    for (OutboxRow row : outbox.lockNext()) {
      kafka.send(row.topic, row.recordKey, row.recordValue).join();
      outbox.delete(row);
    }
  }
}
