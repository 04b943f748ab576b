package dev.embeddedbroker.internal.fault;

import dev.embeddedbroker.internal.api.Call;
import dev.embeddedbroker.internal.api.Domain;
import dev.embeddedbroker.internal.api.Outcome;
import dev.embeddedbroker.internal.api.Reply;
import dev.embeddedbroker.internal.api.Stage;
import dev.embeddedbroker.internal.cluster.ClusterListener;
import dev.embeddedbroker.internal.protocol.Caller;
import dev.embeddedbroker.internal.protocol.Peer;
import java.util.ArrayDeque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Puts each request through the rules that are in force. */
public final class FaultStage implements Stage, ClusterListener {
  private final Domain domain;
  private final Stage next;
  private final BiConsumer<Call<?, ?>, String> onHit;
  private final Map<Peer, ConnectionState> connections = new LinkedHashMap<>();
  // Replaced and never changed, so that a rule may be made or dropped in the middle of a walk.
  private List<Rule> rules = List.of();

  FaultStage(Domain domain, Stage next, BiConsumer<Call<?, ?>, String> onHit) {
    this.domain = domain;
    this.next = next;
    this.onHit = onHit;
  }

  @Override
  public Reply<?> serve(Call<?, ?> call) {
    ConnectionState connection = connectionOf(call.caller());
    if (connection.dropped) {
      return Reply.none();
    }
    if (connection.passage != null) {
      // The connection has closed behind a request that a fault still holds. Order is kept.
      connection.behind.add(call);
      return Reply.none();
    }
    Reply<?> work = rules.isEmpty() ? next.serve(call) : null;
    if (work != null && work.isSettled()) {
      return work;
    }
    Passage passage = new Passage(this, call);
    connection.passage = passage;
    if (work != null) {
      passage.follow(work);
    } else {
      passage.proceed();
    }
    return passage.reply();
  }

  /** A request that has yet to reach its node never will, not even once the node is back. */
  @Override
  public void nodeStopped(int nodeId) {
    new LinkedHashMap<>(connections)
        .forEach(
            (peer, connection) -> {
              if (peer.nodeId() == nodeId) {
                connection.dropped = true;
                if (connection.passage != null && !connection.passage.hasBegun()) {
                  connection.passage.end(Outcome.HANG_UP);
                }
              }
            });
  }

  /** Puts a rule in force, also for the requests that are parked. */
  void add(Rule rule) {
    rules = Stream.concat(rules.stream(), Stream.of(rule)).toList();
    for (ConnectionState connection : List.copyOf(connections.values())) {
      if (connection.passage != null) {
        connection.passage.proceed();
      }
    }
  }

  List<Peer> connectionsOf(String clientId) {
    return connections.keySet().stream()
        .filter(peer -> clientId.equals(Objects.requireNonNull(connections.get(peer)).clientId))
        .toList();
  }

  boolean hasRules() {
    return !rules.isEmpty();
  }

  List<Rule> rules() {
    if (!rules.stream().allMatch(rule -> rule.fault().isInForce())) {
      rules = rules.stream().filter(rule -> rule.fault().isInForce()).toList();
    }
    return rules;
  }

  Domain domain() {
    return domain;
  }

  Stage next() {
    return next;
  }

  void hit(Call<?, ?> call, ArmedFault fault) {
    fault.hit(domain.time().now(), Hits.describe(call));
    onHit.accept(call, fault.toString());
  }

  void dropAllFrom(Peer peer) {
    ConnectionState connection = connections.get(peer);
    if (connection != null) {
      connection.dropped = true;
    }
  }

  void ended(Passage passage) {
    Peer peer = passage.call().caller().peer();
    ConnectionState connection = connections.get(peer);
    if (connection == null || connection.passage != passage) {
      return;
    }
    connection.passage = null;
    // Each of these may end at once and come back here, which must not deepen the stack.
    if (!connection.catchingUp) {
      connection.catchingUp = true;
      while (connection.passage == null && !connection.behind.isEmpty()) {
        serve(connection.behind.remove()).abandon();
      }
      connection.catchingUp = false;
      forgetIfDone(peer, connection);
    }
  }

  private ConnectionState connectionOf(Caller caller) {
    Peer peer = caller.peer();
    ConnectionState connection = connections.get(peer);
    if (connection == null) {
      ConnectionState opened = new ConnectionState();
      connection = opened;
      connections.put(peer, opened);
      peer.whenClosed(
          () -> {
            opened.closed = true;
            forgetIfDone(peer, opened);
          });
    }
    connection.clientId = caller.clientId();
    return connection;
  }

  private void forgetIfDone(Peer peer, ConnectionState connection) {
    if (connection.closed && connection.passage == null && connection.behind.isEmpty()) {
      connections.remove(peer);
    }
  }

  /** One connection, which has at most one request under way. */
  private static final class ConnectionState {
    final ArrayDeque<Call<?, ?>> behind = new ArrayDeque<>(0);
    String clientId = "";
    @Nullable Passage passage;
    boolean catchingUp;
    boolean dropped;
    boolean closed;
  }
}
