package com.example

import dev.embeddedbroker.Broker
import dev.embeddedbroker.junit.EmbeddedBroker
import org.apache.kafka.clients.producer.KafkaProducer
import org.apache.kafka.clients.producer.ProducerRecord
import org.apache.kafka.common.serialization.StringSerializer
import org.springframework.beans.factory.annotation.Autowired
import org.springframework.context.annotation.Configuration
import org.springframework.test.context.ContextConfiguration
import spock.lang.Specification

@ContextConfiguration
@EmbeddedBroker(topics = "orders")
class SpringSpec extends Specification {
  @Autowired Broker broker

  @Configuration
  static class Application {}

  def "starts empty for #order"() {
    when:
    new KafkaProducer<>(broker.clientConfig(), new StringSerializer(), new StringSerializer()).withCloseable {
      it.send(new ProducerRecord<>("orders", order))
    }

    then:
    broker.topic("orders").records()*.valueAsString() == [order]

    where:
    order << ["tea", "milk"]
  }
}
