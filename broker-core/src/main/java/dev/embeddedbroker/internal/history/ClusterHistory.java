package dev.embeddedbroker.internal.history;

import dev.embeddedbroker.internal.cluster.ClusterListener;
import dev.embeddedbroker.internal.cluster.Partition;
import dev.embeddedbroker.internal.log.Batch;
import dev.embeddedbroker.internal.shared.text.Words;
import dev.embeddedbroker.internal.time.BrokerTime;
import java.util.ArrayDeque;
import java.util.List;

/** What happened to nodes and leaders, and which records that cost. */
public final class ClusterHistory implements ClusterListener {
  private static final int MOST = 200;

  private final ArrayDeque<Event> events = new ArrayDeque<>();
  private final BrokerTime time;

  public record Event(long at, String text) {
    public boolean isLoss() {
      return text.startsWith("LOST");
    }
  }

  public ClusterHistory(BrokerTime time) {
    this.time = time;
  }

  public List<Event> events() {
    return List.copyOf(events);
  }

  void clear() {
    events.clear();
  }

  @Override
  public void nodeCrashed(int nodeId) {
    add("Node " + nodeId + " crashed");
  }

  @Override
  public void leaderChanged(Partition partition) {
    if (!partition.topic().isInternal()) {
      add(
          partition.leader() == Partition.NO_LEADER
              ? partition.id() + " lost its leader"
              : "Node "
                  + partition.leader()
                  + " was elected to lead "
                  + partition.id()
                  + " at epoch "
                  + partition.leaderEpoch());
    }
  }

  @Override
  public void batchesLost(Partition partition, List<Batch> batches) {
    add(
        "LOST: "
            + describe(batches)
            + " of "
            + partition.id()
            + ", which the new leader, node "
            + partition.leader()
            + ", had not copied");
  }

  @Override
  public void replicaTruncated(Partition partition, int nodeId, List<Batch> batches) {
    add("Node " + nodeId + " truncated " + partition.id() + ", and dropped " + describe(batches));
  }

  private static String describe(List<Batch> batches) {
    long records =
        batches.stream().filter(batch -> !batch.isControl()).mapToLong(Batch::recordCount).sum();
    return Words.count(records, "record")
        + " at offsets "
        + batches.get(0).baseOffset()
        + " to "
        + batches.get(batches.size() - 1).lastOffset();
  }

  private void add(String text) {
    events.add(new Event(time.now(), text));
    if (events.size() > MOST) {
      // Elections are many, and must not push out a loss.
      events.remove(
          events.stream().filter(event -> !event.isLoss()).findFirst().orElse(events.getFirst()));
    }
  }
}
