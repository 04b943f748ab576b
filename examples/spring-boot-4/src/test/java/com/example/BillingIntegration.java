package com.example;

import dev.embeddedbroker.junit.EmbeddedBroker;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.springframework.boot.test.context.SpringBootTest;

/** The classes with this annotation share one context and one broker. */
@Retention(RetentionPolicy.RUNTIME)
@SpringBootTest
@EmbeddedBroker(topics = {"${billing.orders-topic}", "invoices", "dead-orders", "ledger"})
@interface BillingIntegration {}
