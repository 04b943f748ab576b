package dev.embeddedbroker.junit.internal.worker;

import dev.embeddedbroker.search.internal.Runs;
import dev.embeddedbroker.search.internal.trace.RunRequest;
import dev.embeddedbroker.search.internal.trace.RunResult;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.lang.management.MemoryUsage;
import java.util.Optional;

/**
 * The search, which is in the parent. A worker that has kept too much of its runs takes no more.
 */
final class ParentsRuns implements Runs {
  private static final int MOST_THREADS_KEPT = 300;
  private static final double FULLEST_HEAP = 0.7;

  private final Parent parent;
  private int threadsAfterFirstRun = -1;

  ParentsRuns(Parent parent) {
    this.parent = parent;
  }

  @Override
  public Optional<RunRequest> next() {
    if (threadsAfterFirstRun >= 0
        && (threads() > threadsAfterFirstRun + MOST_THREADS_KEPT || isHeapFull())) {
      parent.leave(new Message.Retired());
    }
    parent.send(new Message.WantsRun());
    return Optional.ofNullable(((Message.NextRun) parent.receive()).request());
  }

  @Override
  public void finished(RunResult result) {
    if (threadsAfterFirstRun < 0) {
      threadsAfterFirstRun = threads();
    }
    parent.send(new Message.RunEnded(result));
  }

  private static int threads() {
    return ManagementFactory.getThreadMXBean().getThreadCount();
  }

  private static boolean isHeapFull() {
    for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans()) {
      // Only the pool of old objects has such a threshold.
      MemoryUsage kept =
          pool.getType() == MemoryType.HEAP && pool.isUsageThresholdSupported()
              ? pool.getCollectionUsage()
              : null;
      if (kept != null && kept.getMax() > 0 && kept.getUsed() > FULLEST_HEAP * kept.getMax()) {
        return true;
      }
    }
    return false;
  }
}
