package dev.embeddedbroker.internal.api.groups;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.api.Domain;
import dev.embeddedbroker.internal.protocol.Refusal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Checks that the heartbeats of consumer, share and streams groups have in common. */
public final class HeartbeatRules {
  private HeartbeatRules() {}

  /** Refuses a protocol that the broker's config or its feature flag switches off. */
  public static void requireProtocol(Domain domain, String groupType, String feature) {
    List<String> protocols =
        domain.configs().broker().getList("group.coordinator.rebalance.protocols");
    if (domain.features().level(feature) < 1
        || protocols.stream().noneMatch(groupType::equalsIgnoreCase)) {
      throw new Refusal(ErrorCode.UNSUPPORTED_VERSION);
    }
  }

  public static void requireNotBlank(@Nullable String value, String field) {
    require(value == null || !value.trim().isEmpty(), field + " can't be empty.");
  }

  public static void require(boolean condition, String message) {
    if (!condition) {
      throw new Refusal(ErrorCode.INVALID_REQUEST, message);
    }
  }
}
