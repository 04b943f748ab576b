package dev.embeddedbroker.internal.net;

import dev.embeddedbroker.internal.config.Limit;
import dev.embeddedbroker.internal.config.Limits;
import io.netty.util.concurrent.Future;
import java.net.InetAddress;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Bounds what all connections of a broker hold together. Past the limit on requests, large ones are
 * read one at a time. Past the limit on replies, the connections that have waited longest for their
 * client to read are closed.
 */
public final class Traffic {
  // So that heartbeats and commits never wait behind large requests.
  private static final int SMALL_REQUEST_BYTES = 16 * 1024;
  private static final int STALL_SECONDS = 5;

  final Limits limits;
  private final Set<Connection> waiting = new LinkedHashSet<>();
  private final Set<Connection> sending = new LinkedHashSet<>();
  private final Map<Integer, Map<InetAddress, Integer>> byNodeAndAddress = new HashMap<>();
  private long maxRequestBytes;
  private long maxUnsentBytes;
  private int connections;
  private long requestBytes;
  private long unsentBytes;
  private @Nullable Connection favoured;
  private @Nullable Future<?> stallCheck;

  public Traffic(Limits limits) {
    this.limits = limits;
  }

  /** Counts a closed connection until the news of its close has reached the domain. */
  public int connections() {
    return connections;
  }

  /** The counts by address, which a node's listeners share and keep. */
  Map<InetAddress, Integer> connectionsTo(int nodeId) {
    byNodeAndAddress.putIfAbsent(nodeId, new HashMap<>());
    return Objects.requireNonNull(byNodeAndAddress.get(nodeId));
  }

  void opened() {
    connections++;
    maxRequestBytes = limits.of(Limit.QUEUED_BYTES);
    maxUnsentBytes = limits.of(Limit.UNSENT_BYTES);
  }

  void closed(Connection connection) {
    connections--;
    waiting.remove(connection);
    frameEnded(connection);
  }

  boolean isCrowded() {
    return requestBytes > maxRequestBytes;
  }

  void requestBytesChanged(long change) {
    requestBytes += change;
    if (change < 0 && !isCrowded()) {
      wakeWaiting();
    }
  }

  /** A connection that is told no is asked to look again when that may have changed. */
  boolean mayRead(Connection connection) {
    if (!isCrowded() || connection.heldBytes() <= SMALL_REQUEST_BYTES) {
      return true;
    }
    if (favoured == null && connection.awaitsOnlyRestOfFrame()) {
      favoured = connection;
      watchForStall(connection);
    }
    if (favoured != connection) {
      waiting.add(connection);
    }
    return favoured == connection;
  }

  void frameEnded(Connection connection) {
    if (favoured == connection) {
      favoured = null;
      Objects.requireNonNull(stallCheck).cancel(false);
      wakeWaiting();
    }
  }

  /**
   * The most that one fetch may take. It is cut only to spare the last quarter of the room for
   * replies, which is handed out in shrinking parts so that no reader has to be closed for it.
   */
  int fetchAllowance() {
    long room = maxUnsentBytes - unsentBytes;
    long allowance = Math.max(room - maxUnsentBytes / 4, room / 4);
    return (int) Math.min(Integer.MAX_VALUE, Math.max(1024, allowance));
  }

  void unsentBytesChanged(Connection connection, long change) {
    unsentBytes += change;
    if (connection.unsentBytes() == 0) {
      sending.remove(connection);
    } else {
      sending.add(connection);
    }
  }

  /** Call it after a flush, when what is still unsent waits for a client to read. */
  void shedUnsent() {
    while (unsentBytes > maxUnsentBytes && sending.size() > 1) {
      Connection slowest = sending.iterator().next();
      sending.remove(slowest);
      limits.reached(Limit.UNSENT_BYTES, "Closed a connection that does not read its replies");
      slowest.drop();
    }
  }

  private void watchForStall(Connection connection) {
    long received = connection.bytesOfFrame();
    stallCheck =
        connection
            .loop()
            .schedule(
                () -> {
                  if (waiting.isEmpty() || connection.bytesOfFrame() != received) {
                    watchForStall(connection);
                  } else {
                    limits.reached(
                        Limit.QUEUED_BYTES,
                        "Closed a connection that stopped in mid-request while others waited");
                    connection.drop();
                  }
                },
                STALL_SECONDS,
                TimeUnit.SECONDS);
  }

  private void wakeWaiting() {
    if (!waiting.isEmpty()) {
      List<Connection> woken = List.copyOf(waiting);
      waiting.clear();
      woken.forEach(Connection::decideOnReading);
    }
  }
}
