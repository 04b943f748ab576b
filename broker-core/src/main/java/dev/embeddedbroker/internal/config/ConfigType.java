package dev.embeddedbroker.internal.config;

/** Kafka's config types, in the order of their wire codes, which count from 1. */
public enum ConfigType {
  BOOLEAN,
  STRING,
  INT,
  SHORT,
  LONG,
  DOUBLE,
  LIST,
  CLASS,
  PASSWORD
}
