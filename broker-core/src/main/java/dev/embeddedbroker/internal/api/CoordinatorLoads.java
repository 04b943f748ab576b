package dev.embeddedbroker.internal.api;

import dev.embeddedbroker.Api;
import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.cluster.Cluster;
import dev.embeddedbroker.internal.cluster.ClusterListener;
import dev.embeddedbroker.internal.cluster.InternalTopic;
import dev.embeddedbroker.internal.cluster.Partition;
import dev.embeddedbroker.internal.protocol.Refusal;
import dev.embeddedbroker.internal.time.BrokerTime;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/**
 * Lets a newly elected coordinator say that it is loading. Loading takes no time here, so it lasts
 * until one request has been refused, or for a second if none comes.
 */
public final class CoordinatorLoads implements Stage, ClusterListener {
  private static final long LONGEST_LOAD_MILLIS = 1000;
  // Kafka hides the load from Heartbeat, and a SyncGroup follows a join that has outlasted it.
  private static final Set<Api> OF_GROUPS =
      Set.of(
          Api.JOIN_GROUP,
          Api.LEAVE_GROUP,
          Api.OFFSET_COMMIT,
          Api.OFFSET_FETCH,
          Api.OFFSET_DELETE,
          Api.TXN_OFFSET_COMMIT,
          Api.DESCRIBE_GROUPS,
          Api.DELETE_GROUPS,
          Api.CONSUMER_GROUP_HEARTBEAT,
          Api.CONSUMER_GROUP_DESCRIBE,
          Api.SHARE_GROUP_HEARTBEAT,
          Api.SHARE_GROUP_DESCRIBE,
          Api.STREAMS_GROUP_HEARTBEAT,
          Api.STREAMS_GROUP_DESCRIBE);
  private static final Set<Api> OF_TRANSACTIONS =
      Set.of(
          Api.INIT_PRODUCER_ID,
          Api.ADD_PARTITIONS_TO_TXN,
          Api.ADD_OFFSETS_TO_TXN,
          Api.END_TXN,
          Api.DESCRIBE_TRANSACTIONS);

  private final Map<Partition, Long> loadingUntil = new HashMap<>();
  private final Cluster cluster;
  private final BrokerTime time;
  private final Stage next;

  private CoordinatorLoads(Domain domain, Stage next) {
    this.cluster = domain.cluster();
    this.time = domain.time();
    this.next = next;
  }

  public static Stage before(Stage next, Domain domain) {
    CoordinatorLoads loads = new CoordinatorLoads(domain, next);
    domain.cluster().addListener(loads);
    return loads;
  }

  @Override
  public void leaderChanged(Partition partition) {
    if (partition.topic().isInternal() && partition.endOffset() > 0) {
      loadingUntil.put(partition, time.now() + LONGEST_LOAD_MILLIS);
    }
  }

  @Override
  public Reply<?> serve(Call<?, ?> call) {
    loadingUntil.values().removeIf(end -> end <= time.now());
    return !loadingUntil.isEmpty() && endsALoad(call)
        ? call.refuse(new Refusal(ErrorCode.COORDINATOR_LOAD_IN_PROGRESS))
        : next.serve(call);
  }

  private boolean endsALoad(Call<?, ?> call) {
    return OF_GROUPS.contains(call.api())
        ? endsALoad(call, InternalTopic.OFFSETS, call.subject().groups())
        : OF_TRANSACTIONS.contains(call.api())
            && endsALoad(call, InternalTopic.TRANSACTIONS, call.subject().transactionalIds());
  }

  private boolean endsALoad(Call<?, ?> call, InternalTopic topic, Set<String> keys) {
    if (keys.size() != 1 || cluster.topic(topic.topicName()) == null) {
      return false;
    }
    Partition home = cluster.homeOf(topic, keys.iterator().next());
    return home.leader() == call.caller().nodeId() && loadingUntil.remove(home) != null;
  }
}
