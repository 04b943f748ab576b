package com.example

import dev.embeddedbroker.kit.TestBroker
import dev.embeddedbroker.spock.EmbeddedBroker
import org.apache.kafka.clients.producer.ProducerRecord
import spock.lang.Specification

@EmbeddedBroker(topics = "orders:3")
class OrdersSpec extends Specification {
  TestBroker kafka

  def "stores #order once, though its acknowledgement is lost"() {
    given:
    kafka.broker().faults().loseNextAcknowledgement()

    when:
    kafka.producer(String, String).send(new ProducerRecord<>("orders", order)).get()

    then:
    kafka.broker().topic("orders").records()*.valueAsString() == [order]

    where:
    order << ["tea", "milk"]
  }
}
