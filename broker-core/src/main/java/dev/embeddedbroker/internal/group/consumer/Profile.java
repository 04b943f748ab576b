package dev.embeddedbroker.internal.group.consumer;

import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.kafka.coordinator.group.generated.ConsumerGroupMemberMetadataValue.ClassicMemberMetadata;
import org.jspecify.annotations.Nullable;

/**
 * What a member has said about itself.
 *
 * @param regex empty for none
 * @param classic set if the member speaks the classic protocol
 */
public record Profile(
    @Nullable String instanceId,
    @Nullable String rackId,
    String clientId,
    String host,
    int rebalanceTimeout,
    Set<String> topics,
    String regex,
    @Nullable String assignor,
    @Nullable ClassicMemberMetadata classic) {
  static final Profile BLANK = new Profile(null, null, "", "", -1, Set.of(), "", null, null);

  static Set<String> setOf(List<String> topics) {
    return Collections.unmodifiableSet(new HashSet<>(topics));
  }

  Profile after(Heartbeat heartbeat) {
    return new Profile(
        heartbeat.instanceId() != null ? heartbeat.instanceId() : instanceId,
        heartbeat.rackId() != null ? heartbeat.rackId() : rackId,
        heartbeat.caller().clientId(),
        heartbeat.caller().host(),
        heartbeat.rebalanceTimeout() != -1 ? heartbeat.rebalanceTimeout() : rebalanceTimeout,
        heartbeat.topics() != null ? setOf(heartbeat.topics()) : topics,
        heartbeat.regex() != null ? heartbeat.regex() : regex,
        heartbeat.assignor() != null ? heartbeat.assignor() : assignor,
        null);
  }

  boolean subscribesLike(Profile other) {
    return topics.equals(other.topics) && regex.equals(other.regex);
  }
}
