package com.example

import dev.embeddedbroker.Broker
import dev.embeddedbroker.kit.TestBroker
import io.kotest.core.spec.style.FunSpec
import io.kotest.matchers.shouldBe
import org.apache.kafka.clients.producer.ProducerRecord

fun withBroker(test: (TestBroker) -> Unit) = TestBroker.run<Exception>(Broker.builder().topic("orders", 3), test)

class OrdersTest : FunSpec({
  for (order in listOf("tea", "milk")) {
    test("stores $order once, though its acknowledgement is lost") {
      withBroker { kafka ->
        kafka.broker().faults().loseNextAcknowledgement()
        kafka.producer(String::class.java, String::class.java).send(ProducerRecord("orders", order)).get()
        kafka.broker().topic("orders").records().map { it.valueAsString() } shouldBe listOf(order)
      }
    }
  }
})
