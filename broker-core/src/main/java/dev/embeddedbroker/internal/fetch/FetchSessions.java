package dev.embeddedbroker.internal.fetch;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.config.Settings;
import dev.embeddedbroker.internal.protocol.Refusal;
import dev.embeddedbroker.internal.time.RealTime;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.kafka.common.message.FetchRequestData;
import org.jspecify.annotations.Nullable;

/** The fetch sessions of one node. They age in real time, as their clients do. */
final class FetchSessions {
  static final int OPEN_EPOCH = 0;
  private static final int CLOSE_EPOCH = -1;
  private static final long SAFE_FROM_EVICTION_MILLIS = 120_000;

  // In order of last use.
  private final Map<Integer, FetchSession> byId = new LinkedHashMap<>();
  private final Settings broker;
  private final RealTime time;

  FetchSessions(Settings broker, RealTime time) {
    this.broker = broker;
    this.time = time;
  }

  static boolean onlyCloses(FetchRequestData request) {
    return request.sessionEpoch() == CLOSE_EPOCH && request.topics().isEmpty();
  }

  static boolean isIncremental(FetchRequestData request) {
    return request.sessionEpoch() != OPEN_EPOCH && request.sessionEpoch() != CLOSE_EPOCH;
  }

  @Nullable FetchSession find(int sessionId) {
    return byId.get(sessionId);
  }

  /** Applies a request to its session, and returns the partitions to read. */
  FetchSession apply(FetchRequestData request, boolean usesTopicIds) {
    FetchSession session =
        isIncremental(request) ? resume(request, usesTopicIds) : open(request, usesTopicIds);
    if (session.id != 0) {
      session.lastUsed = time.elapsedMillis();
      byId.put(session.id, session);
    }
    return session;
  }

  private FetchSession open(FetchRequestData request, boolean usesTopicIds) {
    byId.remove(request.sessionId());
    boolean kept = request.sessionEpoch() == OPEN_EPOCH && makeRoomFor(request);
    FetchSession session = new FetchSession(kept ? freeId() : 0, usesTopicIds);
    session.opened = time.elapsedMillis();
    session.update(request);
    return session;
  }

  private FetchSession resume(FetchRequestData request, boolean usesTopicIds) {
    FetchSession session = byId.get(request.sessionId());
    if (session == null) {
      throw new Refusal(ErrorCode.FETCH_SESSION_ID_NOT_FOUND);
    }
    if (session.nextEpoch != request.sessionEpoch()) {
      throw new Refusal(ErrorCode.INVALID_FETCH_SESSION_EPOCH);
    }
    if (session.usesTopicIds != usesTopicIds) {
      throw new Refusal(ErrorCode.FETCH_SESSION_TOPIC_ID_ERROR);
    }
    byId.remove(session.id);
    session.update(request);
    session.forget(request);
    session.resumed = true;
    session.nextEpoch = session.nextEpoch == Integer.MAX_VALUE ? 1 : session.nextEpoch + 1;
    if (session.cursors().isEmpty()) {
      FetchSession none = new FetchSession(0, usesTopicIds);
      none.update(request);
      return none;
    }
    return session;
  }

  /** A full cache gives up a session that is idle, or else one that is smaller and not new. */
  private boolean makeRoomFor(FetchRequestData request) {
    if (byId.size() < broker.getInt("max.incremental.fetch.session.cache.slots")) {
      return true;
    }
    long safeSince = time.elapsedMillis() - SAFE_FROM_EVICTION_MILLIS;
    int size = request.topics().stream().mapToInt(topic -> topic.partitions().size()).sum();
    Optional<FetchSession> victim =
        byId.values().stream()
            .findFirst()
            .filter(longestIdle -> longestIdle.lastUsed < safeSince)
            .or(
                () ->
                    byId.values().stream()
                        .filter(
                            session ->
                                session.opened < safeSince && session.cursors().size() < size)
                        .min(Comparator.comparingInt(session -> session.cursors().size())));
    victim.ifPresent(session -> byId.remove(session.id));
    return victim.isPresent();
  }

  private int freeId() {
    while (true) {
      int id = ThreadLocalRandom.current().nextInt(1, Integer.MAX_VALUE);
      if (!byId.containsKey(id)) {
        return id;
      }
    }
  }
}
