package dev.embeddedbroker.internal.group.share;

import dev.embeddedbroker.internal.cluster.Partition;
import dev.embeddedbroker.internal.log.Batch;
import dev.embeddedbroker.internal.log.PartitionLog;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One group's deliveries from one partition (KIP-932).
 *
 * <p>Kafka keeps locks in the leader's memory, and saves the rest whenever a delivery ends. Clients
 * can tell the two apart: admin clients see only what is saved, and a new leader knows of no lock.
 */
public final class SharePartition {
  public static final long NO_OFFSET = -1;
  private static final int NOWHERE = -1;

  private final ShareGroup group;
  private final Partition partition;
  private final ShareStateLog stateLog;
  private final Set<Runnable> watchers = new LinkedHashSet<>();
  private @Nullable InFlight inFlight;
  private int loadedOn = NOWHERE;
  private long savedStart = NO_OFFSET;
  private long savedFinished;
  private int savedLeaderEpoch;
  private long latestAtStart;

  SharePartition(ShareGroup group, Partition partition, long start) {
    this.group = group;
    this.partition = partition;
    this.stateLog = new ShareStateLog(group.groups, group.id(), partition);
    restartAt(start);
  }

  void delete() {
    unload();
    stateLog.erase();
  }

  public Partition partition() {
    return partition;
  }

  /** The start offset as it stood when the last delivery ended, before that moved it. */
  public long savedStart() {
    return savedStart;
  }

  public int savedLeaderEpoch() {
    return savedLeaderEpoch;
  }

  /** Kafka's measure of lag, in offsets, or -1 if nothing is saved. */
  public long savedLag() {
    return savedStart == NO_OFFSET
        ? -1
        : partition.log().highWatermark() - savedStart - savedFinished;
  }

  /** How many of the log's records the group passed over because it started at the end. */
  public long skippedAsLatest() {
    return partition.log().countCommittedFrom(0)
        - partition.log().countCommittedFrom(latestAtStart);
  }

  /** Brings the partition into use on its leader. */
  public void load() {
    if (loadedOn == NOWHERE) {
      savedLeaderEpoch = partition.leaderEpoch();
      if (inFlight == null) {
        inFlight = new InFlight(StartingPoint.of(partition, group.config(), group.groups.time()));
        latestAtStart = StartingPoint.isLatest(group.config()) ? inFlight.start() : 0;
      }
      loadedOn = partition.leader();
    }
  }

  public boolean isLoadedOn(int nodeId) {
    return loadedOn != NOWHERE && loadedOn == nodeId;
  }

  /** Drops what only the leader's memory holds. */
  public void unload() {
    loadedOn = NOWHERE;
    if (inFlight != null) {
      inFlight.forgetLocks();
    }
    if (savedStart == NO_OFFSET) {
      inFlight = null;
    }
    tellWatchers();
  }

  /** The watcher hears when there may be more to acquire than the log alone would suggest. */
  public void watch(Runnable watcher) {
    watchers.add(watcher);
  }

  public void unwatch(Runnable watcher) {
    watchers.remove(watcher);
  }

  /** Whether the limit on records in flight leaves anything to acquire. */
  public boolean hasRoom() {
    InFlight open = open();
    if (open.size() >= maxInFlight()) {
      // Aborted and compacted records finish with no acknowledgement to move the start past them.
      open.slide();
    }
    return open.size() < maxInFlight() || open.firstAvailable() < open.end();
  }

  /** Whether the next delivery would begin outside the log. */
  public boolean isOutOfRange() {
    long next = open().firstAvailable();
    return next < partition.log().startOffset() || next > partition.log().endOffset();
  }

  public long bytesAvailable() {
    return partition.log().bytesBetween(open().firstAvailable(), visibleEnd());
  }

  public Delivery acquire(AcquireRequest request) {
    PartitionLog log = partition.log();
    if (isOutOfRange()) {
      open().skipTo(log.startOffset());
      return Delivery.NONE;
    }
    List<Batch> batches = request.maxRecords() > 0 ? read(request) : List.of();
    if (batches.isEmpty()) {
      return Delivery.NONE;
    }
    boolean committedOnly = readsCommittedOnly();
    return new Acquisition(open(), request, newLock(request.memberId()), deliveryLimit())
        .from(
            batches,
            maxInFlight(),
            batch -> committedOnly && !batch.isControl() && log.transactions().isAborted(batch));
  }

  /** Applies all of the acknowledgements, or refuses and applies none. */
  public void acknowledge(String memberId, List<Acknowledgement> acknowledgements) {
    boolean mayRenew = group.config().getBoolean("share.renew.acknowledge.enable");
    RecordLock renewed = newLock(memberId);
    boolean ended = false;
    for (Acknowledgement.Run run :
        AcknowledgementRules.check(open(), memberId, acknowledgements, mayRenew)) {
      for (Span span : open().cut(run.first(), run.last())) {
        switch (run.type()) {
          case GAP, ACCEPT -> span.finish();
          case RELEASE -> release(span);
          case REJECT -> giveUp(span, DeadLetters.REJECTED);
          case RENEW -> span.lockWith(renewed);
        }
        ended |= run.type() != Acknowledgement.Type.RENEW;
      }
    }
    if (ended) {
      save();
    }
  }

  public void releaseAllOf(String memberId) {
    releaseWhere(span -> span.isHeldBy(memberId));
  }

  long start() {
    return inFlight == null ? NO_OFFSET : inFlight.start();
  }

  /** Counts the committed records that are not finished; all of them, before the first fetch. */
  long lag() {
    PartitionLog log = partition.log();
    if (inFlight == null) {
      return log.countCommittedFrom(0);
    }
    long lag = log.countCommittedFrom(inFlight.start());
    for (Span span : inFlight.spans()) {
      if (span.finished) {
        lag -= log.countCommittedFrom(span.first) - log.countCommittedFrom(span.last + 1);
      }
    }
    return lag;
  }

  void restartAt(long offset) {
    if (inFlight != null) {
      inFlight.forgetLocks();
    }
    inFlight = offset == NO_OFFSET ? null : new InFlight(offset);
    savedStart = offset;
    latestAtStart = 0;
    savedFinished = 0;
    stateLog.restarted(group.epoch(), savedLeaderEpoch, offset);
    if (inFlight == null) {
      loadedOn = NOWHERE;
    }
    tellWatchers();
  }

  void skipHidden() {
    if (inFlight != null && inFlight.start() < partition.log().startOffset()) {
      restartAt(partition.log().startOffset());
    }
  }

  private List<Batch> read(AcquireRequest request) {
    List<Batch> ahead = partition.log().batchesFrom(open().firstAvailable());
    long visibleEnd = visibleEnd();
    long room = request.maxBytes();
    int count = 0;
    for (Batch batch : ahead) {
      room -= batch.size();
      if (batch.lastOffset() >= visibleEnd
          || (room < 0 && (count > 0 || !request.oversizeFirst()))) {
        break;
      }
      count++;
      if (batch.lastOffset()
          >= Math.max(open().end(), ahead.get(0).baseOffset()) + request.maxRecords()) {
        break;
      }
    }
    return ahead.subList(0, count);
  }

  private RecordLock newLock(String memberId) {
    return new RecordLock(
        memberId,
        group.groups.time(),
        group.config().getInt("share.record.lock.duration.ms"),
        expired -> releaseWhere(span -> expired.equals(span.lock)));
  }

  private void releaseWhere(Predicate<Span> chosen) {
    List<Span> spans =
        inFlight == null ? List.of() : inFlight.spans().stream().filter(chosen).toList();
    if (!spans.isEmpty()) {
      spans.forEach(this::release);
      save();
    }
  }

  private void release(Span span) {
    if (span.deliveries >= deliveryLimit()) {
      giveUp(span, DeadLetters.DELIVERED_TOO_OFTEN);
    } else {
      span.lockWith(null);
    }
  }

  private void giveUp(Span span, String reason) {
    span.finish();
    group.deadLetters.post(partition, span, reason);
  }

  private void save() {
    InFlight open = open();
    savedStart = open.start();
    savedFinished = open.finishedCount();
    stateLog.write(savedLeaderEpoch, savedStart, savedFinished, open.spans());
    open.slide();
    if (open.start() != savedStart) {
      group.startMoved(partition, open.start());
    }
    tellWatchers();
  }

  private void tellWatchers() {
    watchers.forEach(Runnable::run);
  }

  private InFlight open() {
    return Objects.requireNonNull(inFlight, "The share partition is not loaded");
  }

  private long visibleEnd() {
    return readsCommittedOnly()
        ? partition.log().lastStableOffset()
        : partition.log().highWatermark();
  }

  private boolean readsCommittedOnly() {
    return group.config().getString("share.isolation.level").equalsIgnoreCase("read_committed");
  }

  private int deliveryLimit() {
    return group.config().getInt("share.delivery.count.limit");
  }

  private int maxInFlight() {
    return group.config().getInt("share.partition.max.record.locks");
  }
}
