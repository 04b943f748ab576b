package dev.embeddedbroker.internal.api.offsets;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.cluster.Cluster;
import dev.embeddedbroker.internal.cluster.ClusterTopic;
import dev.embeddedbroker.internal.protocol.Caller;
import dev.embeddedbroker.internal.security.acl.Access;
import dev.embeddedbroker.internal.security.acl.Operation;
import dev.embeddedbroker.internal.security.acl.Resource;
import java.util.stream.Stream;
import org.apache.kafka.common.Uuid;
import org.jspecify.annotations.Nullable;

/**
 * A topic as a request names it: by name, or in newer versions by id.
 *
 * @param name empty if the request gave an id that no topic has
 */
public record TopicReference(String name, @Nullable ClusterTopic found, boolean unknownId) {
  public static TopicReference byName(Cluster cluster, String name) {
    return new TopicReference(name, cluster.topic(name), false);
  }

  public static TopicReference byId(Cluster cluster, Uuid id) {
    ClusterTopic topic = cluster.topic(id);
    return new TopicReference(topic == null ? "" : topic.name(), topic, topic == null);
  }

  public ErrorCode checkAccess(Access access, Caller caller, Operation operation) {
    if (unknownId) {
      return ErrorCode.UNKNOWN_TOPIC_ID;
    }
    return access.allows(caller, operation, Resource.TOPIC, name)
        ? ErrorCode.NONE
        : ErrorCode.TOPIC_AUTHORIZATION_FAILED;
  }

  /** Whether {@link #check} fails for the topic itself or for any of these partitions. */
  public boolean turnsAwayAny(Access access, Caller caller, Stream<Integer> partitions) {
    ClusterTopic topic = found;
    return topic == null
        || checkAccess(access, caller, Operation.READ) != ErrorCode.NONE
        || partitions.anyMatch(index -> topic.partition(index) == null);
  }

  /** Access comes first, so that a stranger cannot learn which topics exist. */
  public ErrorCode check(Access access, Caller caller, Operation operation, int partition) {
    ErrorCode error = checkAccess(access, caller, operation);
    return error == ErrorCode.NONE && (found == null || found.partition(partition) == null)
        ? ErrorCode.UNKNOWN_TOPIC_OR_PARTITION
        : error;
  }
}
