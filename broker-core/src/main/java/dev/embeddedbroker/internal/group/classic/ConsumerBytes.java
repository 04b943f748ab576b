package dev.embeddedbroker.internal.group.classic;

import dev.embeddedbroker.PartitionId;
import dev.embeddedbroker.internal.config.Limit;
import dev.embeddedbroker.internal.protocol.BoundedInput;
import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.Set;
import org.apache.kafka.common.message.ConsumerProtocolAssignment;
import org.apache.kafka.common.message.ConsumerProtocolSubscription;
import org.apache.kafka.common.protocol.Message;
import org.jspecify.annotations.Nullable;

/** Reads what consumers put in the classic protocol's opaque bytes. Unreadable ones give null. */
public final class ConsumerBytes {
  public static final String PROTOCOL_TYPE = "consumer";

  private ConsumerBytes() {}

  public static @Nullable ConsumerProtocolSubscription subscription(byte[] bytes) {
    return read(bytes, new ConsumerProtocolSubscription());
  }

  public static @Nullable ConsumerProtocolAssignment assignment(byte[] bytes) {
    return read(bytes, new ConsumerProtocolAssignment());
  }

  public static Set<PartitionId> partitionsOf(@Nullable ConsumerProtocolAssignment assignment) {
    Set<PartitionId> partitions = new HashSet<>();
    if (assignment != null) {
      assignment
          .assignedPartitions()
          .forEach(
              topic ->
                  topic
                      .partitions()
                      .forEach(index -> partitions.add(new PartitionId(topic.topic(), index))));
    }
    return partitions;
  }

  public static Set<PartitionId> ownedIn(@Nullable ConsumerProtocolSubscription subscription) {
    Set<PartitionId> partitions = new HashSet<>();
    if (subscription != null) {
      subscription
          .ownedPartitions()
          .forEach(
              topic ->
                  topic
                      .partitions()
                      .forEach(index -> partitions.add(new PartitionId(topic.topic(), index))));
    }
    return partitions;
  }

  private static <M extends Message> @Nullable M read(byte[] bytes, M message) {
    if (bytes.length < Short.BYTES) {
      return null;
    }
    ByteBuffer buffer = ByteBuffer.wrap(bytes);
    try {
      // A newer version only adds fields at the end.
      message.read(
          new BoundedInput(buffer, Limit.REQUEST_FIELDS.shareOfHeap()),
          (short) Math.min(buffer.getShort(), message.highestSupportedVersion()));
      return message;
    } catch (RuntimeException unreadable) {
      return null;
    }
  }
}
