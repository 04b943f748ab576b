package dev.embeddedbroker.internal.intercept;

import dev.embeddedbroker.internal.api.Domain;
import dev.embeddedbroker.internal.cluster.ClusterTopic;
import dev.embeddedbroker.internal.cluster.Partition;
import dev.embeddedbroker.internal.fetch.Cursor;
import dev.embeddedbroker.internal.fetch.Horizon;
import dev.embeddedbroker.internal.hooks.HeldInput;
import dev.embeddedbroker.internal.log.Batch;
import dev.embeddedbroker.internal.protocol.Caller;
import dev.embeddedbroker.internal.protocol.Peer;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.kafka.common.message.FetchRequestData;

/**
 * Cuts the input in the order in which it was sent, over all topics. The application so sees what
 * it would if the test had made a pause.
 */
final class LaterHalf implements HeldInput, Horizon {
  private final Domain domain;
  private final Predicate<Peer> isObserved;
  private final Set<String> writtenTopics;
  private final Set<Partition> fetched = new LinkedHashSet<>();
  private final Map<Partition, Long> ends = new HashMap<>();
  private long lastVisibleArrival = -1;
  private long offsetsAtLastCut = -1;
  private int visible;
  private int beforeTheHalves;
  private int released;
  private boolean onlyAThird;
  private boolean releasedHalf;
  private boolean over;

  /** Takes a live view of the topics that the application has written to, which are no input. */
  LaterHalf(Domain domain, Predicate<Peer> isObserved, Set<String> writtenTopics) {
    this.domain = domain;
    this.isObserved = isObserved;
    this.writtenTopics = writtenTopics;
  }

  @Override
  public long of(Peer peer, Partition partition) {
    return over || !isObserved.test(peer) || !isInput(partition)
        ? Long.MAX_VALUE
        : ends.getOrDefault(partition, partition.log().startOffset());
  }

  /** Call it before each of the application's fetches, since the test may still be sending. */
  void fetching(FetchRequestData request, Caller caller) {
    if (over) {
      return;
    }
    int known = fetched.size();
    for (Cursor.Key key : domain.fetches().keysOf(request, caller)) {
      ClusterTopic topic = domain.fetches().topicOf(key);
      // All of its partitions count, wherever they are led and whoever reads them.
      if (topic != null) {
        topic.partitions().stream().filter(Partition::hasLog).forEach(fetched::add);
      }
    }
    if (fetched.size() > known || offsetsAtLastCut != offsets()) {
      cut();
    }
  }

  @Override
  public void limitToAThird() {
    onlyAThird = true;
  }

  @Override
  public void halveTheRest() {
    onlyAThird = false;
    beforeTheHalves = visible;
    cut();
  }

  @Override
  public void releaseOne() {
    released++;
    cut();
  }

  @Override
  public void releaseHalf() {
    releasedHalf = true;
    cut();
  }

  @Override
  public void releaseAll() {
    if (over) {
      return;
    }
    over = true;
    domain.fetches().limitTo(Horizon.NONE);
    fetched.forEach(domain.fetches()::wake);
  }

  private void cut() {
    offsetsAtLastCut = offsets();
    List<Partition> inputs = fetched.stream().filter(this::isInput).toList();
    long[] arrivals =
        inputs.stream()
            .flatMap(partition -> batchesOf(partition).stream())
            .filter(batch -> !batch.isControl())
            .mapToLong(Batch::arrival)
            .sorted()
            .toArray();
    visible = visibleOf(arrivals.length);
    if (visible > 0) {
      lastVisibleArrival = Math.max(lastVisibleArrival, arrivals[visible - 1]);
    }
    inputs.forEach(partition -> ends.put(partition, firstHeldOffset(partition)));
    inputs.forEach(domain.fetches()::wake);
  }

  private int visibleOf(int batches) {
    if (onlyAThird) {
      return batches / 3;
    }
    int held = Math.max(0, batches - beforeTheHalves) / 2;
    return batches - held + (releasedHalf ? held / 2 : Math.min(released, held / 2));
  }

  private long firstHeldOffset(Partition partition) {
    return batchesOf(partition).stream()
        .filter(batch -> !batch.isControl() && batch.arrival() > lastVisibleArrival)
        .mapToLong(Batch::baseOffset)
        .findFirst()
        .orElse(partition.log().endOffset());
  }

  private long offsets() {
    return fetched.stream().filter(this::isInput).mapToLong(each -> each.log().endOffset()).sum();
  }

  private boolean isInput(Partition partition) {
    return !partition.topic().isInternal() && !writtenTopics.contains(partition.topic().name());
  }

  private static List<Batch> batchesOf(Partition partition) {
    return partition.log().batchesFrom(partition.log().startOffset());
  }
}
