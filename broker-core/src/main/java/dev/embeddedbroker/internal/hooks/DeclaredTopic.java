package dev.embeddedbroker.internal.hooks;

import java.util.Map;

/** A topic that exists from the start. */
public record DeclaredTopic(String name, int partitions, Map<String, String> config) {}
