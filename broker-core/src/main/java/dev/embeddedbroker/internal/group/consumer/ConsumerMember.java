package dev.embeddedbroker.internal.group.consumer;

import dev.embeddedbroker.internal.group.epoch.EpochMember;
import dev.embeddedbroker.internal.group.epoch.MemberTimers;
import dev.embeddedbroker.internal.group.epoch.PartitionKey;
import dev.embeddedbroker.internal.time.BrokerTime;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One member of a consumer group. Only {@link Roster} changes its profile and progress. */
public final class ConsumerMember implements EpochMember {
  final MemberTimers timers;

  Profile profile = Profile.BLANK;
  Progress progress = Progress.NEW;

  /** What the group's listeners last heard that it may consume. */
  Set<PartitionKey> reported = Set.of();

  private final String id;

  ConsumerMember(String id, BrokerTime time) {
    this.id = id;
    this.timers = new MemberTimers(time);
  }

  @Override
  public @Nullable String instanceId() {
    return profile.instanceId();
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
    return progress.epoch();
  }

  /** Its assignment, with what it has yet to give up. */
  public Set<PartitionKey> held() {
    return progress.held();
  }

  @Override
  public boolean isClassic() {
    return profile.classic() != null;
  }
}
