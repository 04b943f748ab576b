package dev.embeddedbroker.internal.group.consumer;

import dev.embeddedbroker.PartitionId;
import dev.embeddedbroker.internal.group.classic.ConsumerBytes;
import dev.embeddedbroker.internal.protocol.Encoding;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.kafka.common.message.ConsumerProtocolAssignment;
import org.apache.kafka.common.message.ConsumerProtocolSubscription;
import org.apache.kafka.coordinator.group.generated.ConsumerGroupMemberMetadataValue;
import org.apache.kafka.coordinator.group.generated.ConsumerGroupMemberMetadataValue.ClassicMemberMetadata;
import org.jspecify.annotations.Nullable;

/** Translates between what a classic member sends or expects and what a consumer group keeps. */
final class ClassicBytes {
  private ClassicBytes() {}

  static ClassicMemberMetadata metadata(int sessionTimeout, Map<String, byte[]> protocols) {
    ClassicMemberMetadata metadata =
        new ClassicMemberMetadata().setSessionTimeoutMs(sessionTimeout);
    protocols.forEach(
        (name, bytes) ->
            metadata
                .supportedProtocols()
                .add(
                    new ConsumerGroupMemberMetadataValue.ClassicProtocol()
                        .setName(name)
                        .setMetadata(bytes)));
    return metadata;
  }

  static ClassicMemberMetadata metadataOf(ConsumerMember member) {
    return Objects.requireNonNull(member.profile.classic());
  }

  /** The member's metadata for each assignor, its favourite first. */
  static Map<String, byte[]> protocolsOf(ConsumerMember member) {
    Map<String, byte[]> protocols = new LinkedHashMap<>();
    metadataOf(member)
        .supportedProtocols()
        .forEach(protocol -> protocols.put(protocol.name(), protocol.metadata()));
    return protocols;
  }

  static String favouriteOf(ConsumerMember member) {
    return metadataOf(member).supportedProtocols().get(0).name();
  }

  static @Nullable String rackOf(
      ConsumerProtocolSubscription subscription, @Nullable String otherwise) {
    return subscription.rackId() == null || subscription.rackId().isEmpty()
        ? otherwise
        : subscription.rackId();
  }

  /** An assignment in the version of the member's own subscription. */
  static byte[] assignment(ConsumerMember member, Set<PartitionId> partitions) {
    ConsumerProtocolAssignment assignment = new ConsumerProtocolAssignment();
    for (PartitionId id : partitions) {
      var topic = assignment.assignedPartitions().find(id.topic());
      if (topic == null) {
        topic = new ConsumerProtocolAssignment.TopicPartition().setTopic(id.topic());
        assignment.assignedPartitions().add(topic);
      }
      topic.partitions().add(id.partition());
    }
    short asked =
        ByteBuffer.wrap(metadataOf(member).supportedProtocols().get(0).metadata()).getShort();
    short version = (short) Math.min(asked, assignment.highestSupportedVersion());
    return Encoding.prefixed(version, assignment, version);
  }

  /** Null if the bytes are not a subscription. */
  static @Nullable ConsumerProtocolSubscription subscription(byte[] bytes) {
    boolean negativeVersion = bytes.length > 0 && bytes[0] < 0;
    return negativeVersion ? null : ConsumerBytes.subscription(bytes);
  }
}
