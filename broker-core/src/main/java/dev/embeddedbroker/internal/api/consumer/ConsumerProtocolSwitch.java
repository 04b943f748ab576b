package dev.embeddedbroker.internal.api.consumer;

import dev.embeddedbroker.internal.api.Domain;
import dev.embeddedbroker.internal.api.groups.HeartbeatRules;
import dev.embeddedbroker.internal.group.consumer.ConsumerGroup;

/** The config and the feature flag that can switch the consumer protocol off. */
final class ConsumerProtocolSwitch {
  private ConsumerProtocolSwitch() {}

  static void requireOn(Domain domain) {
    HeartbeatRules.requireProtocol(domain, ConsumerGroup.TYPE, "group.version");
  }
}
