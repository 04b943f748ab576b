package dev.embeddedbroker.internal.runtime;

import dev.embeddedbroker.internal.application.Applications;
import dev.embeddedbroker.internal.cluster.ClusterTopic;
import dev.embeddedbroker.internal.cluster.Partition;
import dev.embeddedbroker.internal.fault.RivalMember;
import dev.embeddedbroker.internal.group.GroupState;
import dev.embeddedbroker.internal.group.OwnOffsets;
import dev.embeddedbroker.internal.handle.Verification;
import dev.embeddedbroker.internal.loop.Assembly;
import dev.embeddedbroker.internal.loop.Loop;
import org.jspecify.annotations.Nullable;

/**
 * Hides a shared broker's past and keeps its identities, so that running clients carry on.
 *
 * <p>It does not work like DeleteRecords, which makes a lagging consumer throw or skip a record.
 */
final class Reset {
  private final Loop loop;
  private final Verification verification;

  private final @Nullable Applications applications;

  Reset(Loop loop, Verification verification, @Nullable Applications applications) {
    this.applications = applications;
    this.loop = loop;
    this.verification = verification;
  }

  void run() {
    loop.change(
        parts -> {
          parts.faults.removeAll();
          parts.rivals.forEach(RivalMember::vanish);
          parts.rivals.clear();
        });
    loop.readPendingInput();
    try {
      verification.verify(verification.idle.beforeReset().stream().toList());
    } finally {
      if (applications != null) {
        applications.endCrashed();
      }
      loop.change(Reset::hideThePast);
    }
  }

  private static void hideThePast(Assembly parts) {
    // Otherwise half of a transaction would be hidden, and the other half could still commit.
    parts.domain.transactions().abortOpen(id -> true);
    parts.removed.beginTest();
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
