package dev.embeddedbroker.internal.cluster;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.time.BrokerTime;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Writes that wait for every replica in sync to have them, as those with {@code acks=all} do. */
public final class ReplicationWaits implements ClusterListener {
  private final Map<Partition, Set<Wait>> byPartition = new HashMap<>();
  private final BrokerTime time;

  private static final class Wait {
    final long offset;
    final int leader;
    final Consumer<ErrorCode> outcome;

    Wait(long offset, int leader, Consumer<ErrorCode> outcome) {
      this.offset = offset;
      this.leader = leader;
      this.outcome = outcome;
    }
  }

  ReplicationWaits(BrokerTime time) {
    this.time = time;
  }

  /** Tells, once, whether the high watermark has reached the offset or why it will not. */
  public void await(
      Partition partition, long offset, long timeoutMillis, Consumer<ErrorCode> outcome) {
    Wait wait = new Wait(offset, partition.leader(), outcome);
    byPartition.computeIfAbsent(partition, same -> new LinkedHashSet<>()).add(wait);
    time.schedule(
        wait,
        timeoutMillis,
        () -> end(partition, each -> each == wait, ErrorCode.REQUEST_TIMED_OUT));
  }

  @Override
  public void watermarkReleased(Partition partition) {
    end(
        partition,
        wait -> wait.leader == partition.leader() && partition.log().highWatermark() >= wait.offset,
        ErrorCode.NONE);
  }

  @Override
  public void leaderChanged(Partition partition) {
    end(partition, wait -> wait.leader != partition.leader(), ErrorCode.NOT_LEADER_OR_FOLLOWER);
  }

  @Override
  public void topicDeleted(ClusterTopic topic) {
    topic
        .partitions()
        .forEach(partition -> end(partition, wait -> true, ErrorCode.UNKNOWN_TOPIC_OR_PARTITION));
  }

  private void end(Partition partition, Predicate<Wait> chosen, ErrorCode error) {
    Set<Wait> waits = byPartition.get(partition);
    if (waits != null) {
      List<Wait> ended = waits.stream().filter(chosen).toList();
      ended.forEach(waits::remove);
      byPartition.remove(partition, Set.of());
      for (Wait wait : ended) {
        time.cancel(wait);
        wait.outcome.accept(error);
      }
    }
  }
}
