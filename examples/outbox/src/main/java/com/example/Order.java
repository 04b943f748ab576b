package com.example;

import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.Table;

@Entity(name = "PlacedOrder")
@Table(name = "orders")
class Order {
  @Id
  @GeneratedValue(strategy = GenerationType.IDENTITY)
  Long id;

  String reference;
  int cents;
  boolean booked;

  Order() {}

  Order(String reference, int cents) {
    this.reference = reference;
    this.cents = cents;
  }
}
