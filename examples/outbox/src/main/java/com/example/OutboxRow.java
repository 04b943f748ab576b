package com.example;

import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.Table;

/** A record that is yet to be sent. */
@Entity
@Table(name = "outbox")
class OutboxRow {
  @Id
  @GeneratedValue(strategy = GenerationType.IDENTITY)
  Long id;

  String topic;
  String recordKey;
  String recordValue;

  OutboxRow() {}

  OutboxRow(String topic, String key, String value) {
    this.topic = topic;
    this.recordKey = key;
    this.recordValue = value;
  }
}
