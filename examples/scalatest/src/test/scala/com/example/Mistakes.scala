package com.example

import java.time.Duration
import org.scalatest.funsuite.AnyFunSuite

/** These fail on purpose, to show what a failure says. Run them with -Dtest=Mistakes. */
class Mistakes extends AnyFunSuite with WithBroker {
  test("fault never hits")(withBroker(_.broker.faults.loseNextAcknowledgement("ordres")))

  test("record never comes")(withBroker(_.broker.topic("invoices").awaitRecords(1, Duration.ZERO)))
}
