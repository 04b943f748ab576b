package dev.embeddedbroker.compat.wire;

import org.apache.kafka.common.Uuid;

/** A topic that a script has made. Its id differs from side to side. */
record TestTopic(String name, Uuid id) {}
