package dev.embeddedbroker.internal.group.classic;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.common.message.ConsumerProtocolSubscription;
import org.apache.kafka.common.message.JoinGroupRequestData;
import org.jspecify.annotations.Nullable;

/**
 * What a member of a classic group said in its last join.
 *
 * @param protocols its metadata for each assignor, its favourite first
 * @param subscription null unless it is a consumer whose metadata can be read
 */
record JoinMetadata(
    int sessionTimeoutMillis,
    int rebalanceTimeoutMillis,
    Map<String, byte[]> protocols,
    @Nullable ConsumerProtocolSubscription subscription) {

  static JoinMetadata of(JoinGroupRequestData request) {
    return new JoinMetadata(
        request.sessionTimeoutMs(),
        request.rebalanceTimeoutMs(),
        protocolsOf(request),
        request.protocolType().equals(ConsumerBytes.PROTOCOL_TYPE)
            ? ConsumerBytes.subscription(request.protocols().iterator().next().metadata())
            : null);
  }

  /** The order counts, since it is the member's vote. */
  boolean offersTheSameAs(JoinGroupRequestData request) {
    Map<String, byte[]> offered = protocolsOf(request);
    return List.copyOf(offered.keySet()).equals(List.copyOf(protocols.keySet()))
        && offered.keySet().stream()
            .allMatch(name -> Arrays.equals(offered.get(name), protocols.get(name)));
  }

  byte[] bytesFor(@Nullable String protocol) {
    return protocols.getOrDefault(Objects.requireNonNullElse(protocol, ""), ClassicMember.NO_BYTES);
  }

  private static Map<String, byte[]> protocolsOf(JoinGroupRequestData request) {
    Map<String, byte[]> protocols = new LinkedHashMap<>();
    request
        .protocols()
        .forEach(protocol -> protocols.putIfAbsent(protocol.name(), protocol.metadata()));
    return protocols;
  }
}
