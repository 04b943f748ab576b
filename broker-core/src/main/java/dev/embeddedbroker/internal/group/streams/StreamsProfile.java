package dev.embeddedbroker.internal.group.streams;

import dev.embeddedbroker.internal.group.epoch.Epochs;
import dev.embeddedbroker.internal.protocol.Caller;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.apache.kafka.common.message.StreamsGroupHeartbeatRequestData;
import org.apache.kafka.common.message.StreamsGroupHeartbeatRequestData.KeyValue;
import org.jspecify.annotations.Nullable;

/**
 * What a member has said of itself.
 *
 * @param processId shared by the threads of one instance of the application
 */
public record StreamsProfile(
    @Nullable String instanceId,
    @Nullable String rackId,
    String clientId,
    String host,
    int rebalanceTimeout,
    int topologyEpoch,
    String processId,
    @Nullable Endpoint endpoint,
    Map<String, String> tags) {
  static final StreamsProfile BLANK =
      new StreamsProfile(null, null, "", "", -1, -1, "", null, Map.of());

  /** Where the member's instance answers interactive queries: its {@code application.server}. */
  public record Endpoint(String host, int port) {}

  /** A heartbeat leaves out what has not changed. */
  StreamsProfile after(StreamsGroupHeartbeatRequestData request, Caller caller) {
    var sent = request.userEndpoint();
    Endpoint unsaid = request.memberEpoch() == Epochs.JOIN ? null : endpoint;
    return new StreamsProfile(
        request.instanceId() != null ? request.instanceId() : instanceId,
        request.rackId() != null ? request.rackId() : rackId,
        caller.clientId(),
        caller.host(),
        request.rebalanceTimeoutMs() != -1 ? request.rebalanceTimeoutMs() : rebalanceTimeout,
        request.topology() != null ? request.topology().epoch() : topologyEpoch,
        request.processId() != null ? request.processId() : processId,
        sent != null ? new Endpoint(sent.host(), sent.port()) : unsaid,
        request.clientTags() != null ? tagsOf(request.clientTags()) : tags);
  }

  /**
   * Whether the assignor would see no difference, so that a static member's return moves nothing.
   */
  boolean isAssignedLike(StreamsProfile other) {
    return topologyEpoch == other.topologyEpoch
        && Objects.equals(rackId, other.rackId)
        && tags.equals(other.tags)
        && processId.equals(other.processId);
  }

  private static Map<String, String> tagsOf(List<KeyValue> sent) {
    GroupTopology.requireDistinct(sent, KeyValue::key);
    Map<String, String> tags = new TreeMap<>();
    sent.forEach(tag -> tags.put(tag.key(), tag.value()));
    return tags;
  }
}
