package dev.embeddedbroker.internal.group.share;

import dev.embeddedbroker.internal.group.epoch.EpochMember;
import dev.embeddedbroker.internal.group.epoch.MemberTimers;
import dev.embeddedbroker.internal.group.epoch.PartitionKey;
import dev.embeddedbroker.internal.protocol.Caller;
import dev.embeddedbroker.internal.time.BrokerTime;
import java.util.Set;
import java.util.TreeSet;
import org.apache.kafka.common.message.ShareGroupHeartbeatRequestData;
import org.jspecify.annotations.Nullable;

/** One member of a share group. It never has to give up a partition, so it has no steps to take. */
public final class ShareMember implements EpochMember {
  final MemberTimers timers;
  Profile profile = new Profile(null, "", "", Set.of());
  int epoch;
  int previousEpoch = -1;
  Set<PartitionKey> assigned = Set.of();
  private final String id;

  ShareMember(String id, BrokerTime time) {
    this.id = id;
    this.timers = new MemberTimers(time);
  }

  @Override
  public @Nullable String instanceId() {
    return null;
  }

  @Override
  public String id() {
    return id;
  }

  public Profile profile() {
    return profile;
  }

  @Override
  public int epoch() {
    return epoch;
  }

  public Set<PartitionKey> assigned() {
    return assigned;
  }

  /** What a member has said of itself. */
  public record Profile(@Nullable String rackId, String clientId, String host, Set<String> topics) {
    /** A heartbeat leaves out what has not changed. */
    Profile after(ShareGroupHeartbeatRequestData heartbeat, Caller caller) {
      return new Profile(
          heartbeat.rackId() == null ? rackId : heartbeat.rackId(),
          caller.clientId(),
          caller.host(),
          heartbeat.subscribedTopicNames() == null
              ? topics
              : new TreeSet<>(heartbeat.subscribedTopicNames()));
    }
  }
}
