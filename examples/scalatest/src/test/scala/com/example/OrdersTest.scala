package com.example

import dev.embeddedbroker.Broker
import dev.embeddedbroker.kit.TestBroker
import org.apache.kafka.clients.producer.ProducerRecord
import org.scalatest.funsuite.AnyFunSuite

trait WithBroker {
  def withBroker(test: TestBroker => Any): Unit =
    TestBroker.run[Exception](Broker.builder().topic("orders", 3), kafka => test(kafka))
}

class OrdersTest extends AnyFunSuite with WithBroker {
  for (order <- Seq("tea", "milk")) {
    test(s"stores $order once, though its acknowledgement is lost") {
      withBroker { kafka =>
        kafka.broker.faults.loseNextAcknowledgement()
        kafka.producer(classOf[String], classOf[String]).send(new ProducerRecord("orders", order)).get
        assert(kafka.broker.topic("orders").records.size == 1)
      }
    }
  }
}
