package dev.embeddedbroker.internal.group.classic;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.PartitionId;
import dev.embeddedbroker.internal.protocol.Peer;
import dev.embeddedbroker.internal.value.MemberValue;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.kafka.common.message.ConsumerProtocolSubscription;
import org.apache.kafka.common.message.JoinGroupRequestData;
import org.apache.kafka.common.message.JoinGroupResponseData;
import org.apache.kafka.common.message.SyncGroupResponseData;
import org.jspecify.annotations.Nullable;

/** One member of a classic group. */
public final class ClassicMember {
  static final byte[] NO_BYTES = new byte[0];

  final String id;
  final @Nullable String instanceId;
  final String clientId;
  final String host;
  int sessionTimeoutMillis;
  int rebalanceTimeoutMillis;
  Map<String, byte[]> protocols = Map.of();
  @Nullable ConsumerProtocolSubscription subscription;
  byte[] assignment = NO_BYTES;
  Set<PartitionId> partitions = Set.of();
  @Nullable Peer peer;
  @Nullable Consumer<JoinGroupResponseData> parkedJoin;
  @Nullable Consumer<SyncGroupResponseData> parkedSync;
  boolean syncDue;

  ClassicMember(String id, @Nullable String instanceId, String clientId, String host) {
    this.id = id;
    this.instanceId = instanceId;
    this.clientId = clientId;
    this.host = host;
  }

  static Map<String, byte[]> protocolsOf(JoinGroupRequestData request) {
    Map<String, byte[]> protocols = new LinkedHashMap<>();
    request
        .protocols()
        .forEach(protocol -> protocols.putIfAbsent(protocol.name(), protocol.metadata()));
    return protocols;
  }

  /** The order counts, since it is the member's vote. */
  boolean offersTheSameAs(JoinGroupRequestData request) {
    Map<String, byte[]> offered = protocolsOf(request);
    return List.copyOf(offered.keySet()).equals(List.copyOf(protocols.keySet()))
        && offered.keySet().stream()
            .allMatch(name -> Arrays.equals(offered.get(name), protocols.get(name)));
  }

  byte[] metadata(@Nullable String protocol) {
    return protocols.getOrDefault(Objects.requireNonNullElse(protocol, ""), NO_BYTES);
  }

  void assign(byte[] bytes) {
    assignment = bytes;
    partitions =
        subscription == null
            ? Set.of()
            : ConsumerBytes.partitionsOf(ConsumerBytes.assignment(bytes));
  }

  boolean isInTouch() {
    return peer != null && peer.isInTouch();
  }

  void answerJoin(JoinGroupResponseData response) {
    Consumer<JoinGroupResponseData> answer = parkedJoin;
    parkedJoin = null;
    if (answer != null) {
      answer.accept(response);
    }
  }

  void answerSync(SyncGroupResponseData response) {
    Consumer<SyncGroupResponseData> answer = parkedSync;
    parkedSync = null;
    if (answer != null) {
      answer.accept(response);
    }
  }

  void failParked(ErrorCode error) {
    answerJoin(
        new JoinGroupResponseData()
            .setErrorCode(error.code())
            .setMemberId(error == ErrorCode.UNKNOWN_MEMBER_ID ? "" : id));
    answerSync(new SyncGroupResponseData().setErrorCode(error.code()));
  }

  MemberValue value() {
    return valueOwning(partitions);
  }

  MemberValue valueOwning(Set<PartitionId> owned) {
    return new MemberValue(id, clientId, Optional.ofNullable(instanceId), owned);
  }
}
