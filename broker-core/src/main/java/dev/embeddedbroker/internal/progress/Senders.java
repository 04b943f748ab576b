package dev.embeddedbroker.internal.progress;

import dev.embeddedbroker.Api;
import dev.embeddedbroker.internal.api.Call;
import dev.embeddedbroker.internal.api.Outcome;
import dev.embeddedbroker.internal.cluster.ClusterNode;
import dev.embeddedbroker.internal.protocol.Peer;
import dev.embeddedbroker.internal.shared.wait.Backlog;
import dev.embeddedbroker.internal.time.RealTime;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** The clients that may hold records for this broker, and those that are likely to. */
final class Senders {
  private static final long RETRY_MILLIS = 2000;
  private static final int MOST_REMEMBERED = 2000;

  private final Map<Peer, Connection> open = new HashMap<>();
  // Kept until the next reset: a client that the broker dropped may take long to come back.
  private final Set<String> dropped = new LinkedHashSet<>();
  private final Map<String, Long> failedAt = new LinkedHashMap<>();
  private final Set<Integer> gonePorts = new HashSet<>();
  private final RealTime time;
  private long leadersChangedAt = Long.MIN_VALUE;

  private static final class Connection {
    final String clientId;
    boolean hasProduced;
    boolean isProducer;

    Connection(String clientId) {
      this.clientId = clientId;
    }
  }

  Senders(RealTime time) {
    this.time = time;
  }

  Backlog.Producers producers(String clusterId) {
    Set<String> clients = new HashSet<>(dropped);
    Set<String> producers = new HashSet<>();
    for (Connection connection : open.values()) {
      clients.add(connection.clientId);
      if (connection.isProducer) {
        producers.add(connection.clientId);
      }
    }
    return new Backlog.Producers(
        clusterId, clients::contains, producers, retrying(), Set.copyOf(gonePorts));
  }

  private Set<String> retrying() {
    long now = time.elapsedMillis();
    return failedAt.entrySet().stream()
        .filter(entry -> now < Math.max(entry.getValue(), leadersChangedAt) + RETRY_MILLIS)
        .map(Map.Entry::getKey)
        .collect(Collectors.toSet());
  }

  /** Returns whether the call is the first on its connection. */
  boolean arrived(Call<?, ?> call) {
    Peer peer = call.caller().peer();
    Connection connection = open.get(peer);
    boolean isNew = connection == null;
    if (connection == null) {
      connection = new Connection(call.caller().clientId());
      open.put(peer, connection);
      peer.whenClosed(() -> open.remove(peer));
    }
    connection.hasProduced |= call.api() == Api.PRODUCE;
    connection.isProducer |= connection.hasProduced || call.api() == Api.INIT_PRODUCER_ID;
    return isNew;
  }

  void served(Call<?, ?> call, Outcome outcome) {
    String clientId = call.caller().clientId();
    if (outcome.hangUp()) {
      remember(dropped, clientId);
    }
    if (call.api() == Api.PRODUCE) {
      if (outcome.hangUp() || !outcome.errors().isEmpty()) {
        failed(clientId);
      } else {
        failedAt.remove(clientId);
      }
    }
  }

  void dropping(Predicate<Peer> chosen) {
    open.forEach(
        (peer, connection) -> {
          if (chosen.test(peer)) {
            remember(dropped, connection.clientId);
            if (connection.hasProduced) {
              failed(connection.clientId);
            }
          }
        });
  }

  void gone(Predicate<Peer> chosen, List<ClusterNode> nodes) {
    for (Peer peer : open.keySet().stream().filter(chosen).toList()) {
      String clientId = Objects.requireNonNull(open.remove(peer)).clientId;
      dropped.remove(clientId);
      failedAt.remove(clientId);
      gonePorts.add(nodes.get(peer.nodeId()).addressFor(peer).port());
    }
  }

  void leaderChanged() {
    leadersChangedAt = time.elapsedMillis();
  }

  void reset() {
    failedAt.clear();
    // A producer that is idle does not connect again until it has something to send.
    open.values().forEach(connection -> dropped.remove(connection.clientId));
  }

  private void failed(String clientId) {
    failedAt.put(clientId, time.elapsedMillis());
    trim(failedAt.keySet());
  }

  private static void remember(Set<String> ids, String clientId) {
    ids.add(clientId);
    trim(ids);
  }

  private static void trim(Set<String> ids) {
    if (ids.size() > MOST_REMEMBERED) {
      ids.remove(ids.iterator().next());
    }
  }
}
