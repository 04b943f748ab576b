package dev.embeddedbroker.internal.runtime;

import dev.embeddedbroker.internal.cluster.ClusterTopic;
import dev.embeddedbroker.internal.cluster.Partition;
import dev.embeddedbroker.internal.group.GroupState;
import dev.embeddedbroker.internal.group.OwnOffsets;
import java.time.Duration;

/** Hides a shared broker's past and keeps its identities, so that running clients carry on. */
final class Reset {
  private final Loop loop;
  private final Obligations obligations;
  private final Drain drain;

  Reset(Loop loop, Obligations obligations) {
    this.loop = loop;
    this.obligations = obligations;
    this.drain = new Drain(loop, Duration.ofSeconds(1));
  }

  void run() {
    loop.change(parts -> parts.faults.removeAll());
    ClockHandle.awaitPendingInput(loop);
    drain.await();
    try {
      obligations.verify();
    } finally {
      loop.change(Reset::hideThePast);
    }
  }

  private static void hideThePast(Assembly parts) {
    // Otherwise half of a transaction would be hidden, and the other half could still commit.
    parts.domain.transactions().abortOpen();
    for (ClusterTopic topic : parts.domain.cluster().topics()) {
      if (!topic.isInternal()) {
        for (Partition partition : topic.partitions()) {
          partition.log().hideRecords();
          parts.domain.fetches().wake(partition);
        }
      }
    }
    for (GroupState group : parts.domain.groups().all()) {
      if (group instanceof OwnOffsets own) {
        own.recordsHidden();
      }
    }
    parts.journal.clear();
    parts.domain.security().forgetMismatches();
  }
}
