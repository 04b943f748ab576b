package com.example

import dev.embeddedbroker.Broker
import dev.embeddedbroker.spock.EmbeddedBroker
import java.time.Duration
import spock.lang.Specification

/** These fail on purpose, to show what a failure says. Run them with -Dtest=Mistakes. */
@EmbeddedBroker
class Mistakes extends Specification {
  Broker broker

  def "fault never hits"() {
    expect:
    broker.faults().loseNextAcknowledgement("ordres")
  }

  def "record never comes"() {
    expect:
    broker.topic("invoices").awaitRecords(1, Duration.ZERO)
  }
}
