package com.example;

import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/** Enters each order in the books once, though every instance runs this job. */
@Component
class Bookkeeper {
  private final Orders orders;
  private final JdbcTemplate db;
  private final TransactionTemplate transaction;

  Bookkeeper(Orders orders, JdbcTemplate db, TransactionTemplate transaction) {
    this.orders = orders;
    this.db = db;
    this.transaction = transaction;
  }

  @Scheduled(fixedDelay = 1000)
  void book() {
    for (Order order : orders.findByBookedFalse()) {
      transaction.executeWithoutResult(
          status -> {
            if (orders.markBooked(order.id) == 1) {
              db.update("insert into bookings values (?, ?)", order.reference, order.cents);
            }
          });
    }
  }
}
