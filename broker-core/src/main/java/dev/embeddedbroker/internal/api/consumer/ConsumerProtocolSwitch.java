package dev.embeddedbroker.internal.api.consumer;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.api.Domain;
import dev.embeddedbroker.internal.group.consumer.ConsumerGroup;
import dev.embeddedbroker.internal.protocol.Refusal;
import java.util.List;

/** The config and the feature flag that can switch the consumer protocol off. */
final class ConsumerProtocolSwitch {
  private ConsumerProtocolSwitch() {}

  static void requireOn(Domain domain) {
    List<String> protocols =
        domain.configs().broker().getList("group.coordinator.rebalance.protocols");
    if (domain.features().level("group.version") < 1
        || protocols.stream().noneMatch(ConsumerGroup.TYPE::equalsIgnoreCase)) {
      throw new Refusal(ErrorCode.UNSUPPORTED_VERSION);
    }
  }
}
