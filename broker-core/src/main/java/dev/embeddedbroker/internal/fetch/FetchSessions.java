package dev.embeddedbroker.internal.fetch;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.config.Settings;
import dev.embeddedbroker.internal.protocol.Refusal;
import dev.embeddedbroker.internal.time.BrokerTime;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.kafka.common.message.FetchRequestData;
import org.jspecify.annotations.Nullable;

/** The fetch sessions of one node. */
final class FetchSessions {
  static final int OPEN_EPOCH = 0;
  static final int CLOSE_EPOCH = -1;
  private static final long IDLE_BEFORE_EVICTION_MILLIS = 120_000;

  private final Map<Integer, FetchSession> byLastUse = new LinkedHashMap<>(16, 0.75f, true);
  private final Settings broker;
  private final BrokerTime time;

  FetchSessions(Settings broker, BrokerTime time) {
    this.broker = broker;
    this.time = time;
  }

  static boolean isIncremental(FetchRequestData request) {
    return request.sessionEpoch() != OPEN_EPOCH && request.sessionEpoch() != CLOSE_EPOCH;
  }

  @Nullable FetchSession find(int sessionId) {
    return byLastUse.get(sessionId);
  }

  /** Applies a request to its session, and returns the partitions to read. */
  FetchSession apply(FetchRequestData request, boolean usesTopicIds) {
    FetchSession session =
        isIncremental(request) ? resume(request, usesTopicIds) : open(request, usesTopicIds);
    session.lastUsed = time.now();
    return session;
  }

  private FetchSession open(FetchRequestData request, boolean usesTopicIds) {
    byLastUse.remove(request.sessionId());
    boolean kept = request.sessionEpoch() == OPEN_EPOCH && makeRoom();
    FetchSession session = new FetchSession(kept ? freeId() : 0, usesTopicIds);
    session.update(request);
    if (kept) {
      byLastUse.put(session.id, session);
    }
    return session;
  }

  private FetchSession resume(FetchRequestData request, boolean usesTopicIds) {
    FetchSession session = byLastUse.get(request.sessionId());
    if (session == null) {
      throw new Refusal(ErrorCode.FETCH_SESSION_ID_NOT_FOUND);
    }
    if (session.nextEpoch != request.sessionEpoch()) {
      throw new Refusal(ErrorCode.INVALID_FETCH_SESSION_EPOCH);
    }
    if (session.usesTopicIds != usesTopicIds) {
      throw new Refusal(ErrorCode.FETCH_SESSION_TOPIC_ID_ERROR);
    }
    session.update(request);
    session.forget(request);
    session.nextEpoch = session.nextEpoch == Integer.MAX_VALUE ? 1 : session.nextEpoch + 1;
    if (session.cursors().isEmpty()) {
      byLastUse.remove(session.id);
      return new FetchSession(0, usesTopicIds);
    }
    return session;
  }

  private boolean makeRoom() {
    if (byLastUse.size() < broker.getInt("max.incremental.fetch.session.cache.slots")) {
      return true;
    }
    Iterator<FetchSession> oldestFirst = byLastUse.values().iterator();
    if (oldestFirst.hasNext()
        && time.now() - oldestFirst.next().lastUsed > IDLE_BEFORE_EVICTION_MILLIS) {
      oldestFirst.remove();
      return true;
    }
    return false;
  }

  private int freeId() {
    while (true) {
      int id = ThreadLocalRandom.current().nextInt(1, Integer.MAX_VALUE);
      if (!byLastUse.containsKey(id)) {
        return id;
      }
    }
  }
}
