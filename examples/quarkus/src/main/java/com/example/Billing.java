package com.example;

import jakarta.enterprise.context.ApplicationScoped;
import org.eclipse.microprofile.reactive.messaging.Incoming;
import org.eclipse.microprofile.reactive.messaging.Outgoing;

@ApplicationScoped
public class Billing {
  @Incoming("orders")
  @Outgoing("invoices")
  public String bill(String order) {
    return "invoice for " + order;
  }
}
