package dev.embeddedbroker.internal.group.classic;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.PartitionId;
import dev.embeddedbroker.internal.protocol.Peer;
import dev.embeddedbroker.internal.shared.handle.MemberValue;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.kafka.common.message.JoinGroupResponseData;
import org.apache.kafka.common.message.SyncGroupResponseData;
import org.jspecify.annotations.Nullable;

/** One member of a classic group, with the requests of its that wait for an answer. */
final class ClassicMember {
  static final byte[] NO_BYTES = new byte[0];

  final String id;
  final @Nullable String instanceId;
  final String clientId;
  final String host;
  private JoinMetadata metadata;
  private byte[] assignment = NO_BYTES;
  private Set<PartitionId> partitions = Set.of();
  private @Nullable Peer peer;
  private @Nullable Consumer<JoinGroupResponseData> parkedJoin;
  private @Nullable Consumer<SyncGroupResponseData> parkedSync;

  ClassicMember(
      String id, @Nullable String instanceId, String clientId, String host, JoinMetadata metadata) {
    this.id = id;
    this.instanceId = instanceId;
    this.clientId = clientId;
    this.host = host;
    this.metadata = metadata;
  }

  JoinMetadata metadata() {
    return metadata;
  }

  /** For {@link Roster}, which counts the supporters of each protocol. */
  void setMetadata(JoinMetadata latest) {
    metadata = latest;
  }

  byte[] assignment() {
    return assignment;
  }

  Set<PartitionId> partitions() {
    return partitions;
  }

  void assign(byte[] bytes) {
    assignment = bytes;
    partitions =
        metadata.subscription() == null
            ? Set.of()
            : ConsumerBytes.partitionsOf(ConsumerBytes.assignment(bytes));
  }

  @Nullable Peer peer() {
    return peer;
  }

  void heardFrom(@Nullable Peer latest) {
    peer = latest;
  }

  boolean isInTouch() {
    return peer != null && peer.isInTouch();
  }

  boolean isAwaitingJoin() {
    return parkedJoin != null;
  }

  boolean isAwaitingSync() {
    return parkedSync != null;
  }

  /** An earlier join that is still parked is told to try again. */
  void parkJoin(Consumer<JoinGroupResponseData> answer) {
    answerJoin(
        new JoinGroupResponseData()
            .setErrorCode(ErrorCode.REBALANCE_IN_PROGRESS.code())
            .setMemberId(id));
    parkedJoin = answer;
  }

  void parkSync(Consumer<SyncGroupResponseData> answer) {
    answerSync(new SyncGroupResponseData().setErrorCode(ErrorCode.REBALANCE_IN_PROGRESS.code()));
    parkedSync = answer;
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
