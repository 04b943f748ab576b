package com.example

import io.kotest.core.spec.style.FunSpec
import java.time.Duration

/** These fail on purpose, to show what a failure says. Run them with -Dtest=Mistakes. */
class Mistakes : FunSpec({
  test("fault never hits") { withBroker { it.broker().faults().loseNextAcknowledgement("ordres") } }

  test("record never comes") { withBroker { it.broker().topic("invoices").awaitRecords(1, Duration.ZERO) } }
})
