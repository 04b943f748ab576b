package com.example;

import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

@RestController
class OrderApi {
  private final Outbox outbox;

  OrderApi(Outbox outbox) {
    this.outbox = outbox;
  }

  /** The answer promises that the order will be placed. */
  @PostMapping("/orders")
  @ResponseStatus(HttpStatus.ACCEPTED)
  void accept(@RequestParam String reference, @RequestParam String item) {
    outbox.save(new OutboxRow("orders", reference, item));
  }
}
