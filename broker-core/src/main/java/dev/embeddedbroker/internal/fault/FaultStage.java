package dev.embeddedbroker.internal.fault;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.api.Call;
import dev.embeddedbroker.internal.api.Domain;
import dev.embeddedbroker.internal.api.Outcome;
import dev.embeddedbroker.internal.api.Reply;
import dev.embeddedbroker.internal.api.Stage;
import dev.embeddedbroker.internal.cluster.ClusterListener;
import dev.embeddedbroker.internal.protocol.Caller;
import dev.embeddedbroker.internal.protocol.ErrorScanner;
import dev.embeddedbroker.internal.protocol.Peer;
import java.util.ArrayDeque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.apache.kafka.common.protocol.ApiMessage;
import org.jspecify.annotations.Nullable;

/** Puts each request through the rules that are in force. */
public final class FaultStage implements Stage, ClusterListener {
  private final Domain domain;
  private final Stage next;
  private final BiConsumer<Call<?, ?>, String> onHit;
  private final ErrorScanner scanner = new ErrorScanner();
  private final Map<Peer, Line> lines = new LinkedHashMap<>();
  // Replaced and never changed, so that a rule may be made or dropped in the middle of a walk.
  private List<Rule> rules = List.of();

  FaultStage(Domain domain, Stage next, BiConsumer<Call<?, ?>, String> onHit) {
    this.domain = domain;
    this.next = next;
    this.onHit = onHit;
  }

  @Override
  public Reply<?> serve(Call<?, ?> call) {
    Line line = lineOf(call.caller());
    if (line.dropped) {
      return Reply.none();
    }
    if (line.passage != null) {
      // The connection has closed behind a request that a fault still holds. Order is kept.
      line.behind.add(call);
      return Reply.none();
    }
    Reply<?> work = rules.isEmpty() ? next.serve(call) : null;
    if (work != null && work.isSettled()) {
      return work;
    }
    Passage passage = new Passage(this, call);
    line.passage = passage;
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
    new LinkedHashMap<>(lines)
        .forEach(
            (peer, line) -> {
              if (peer.nodeId() == nodeId) {
                line.dropped = true;
                if (line.passage != null && !line.passage.hasBegun()) {
                  line.passage.end(Outcome.HANG_UP);
                }
              }
            });
  }

  /** Puts a rule in force, also for the requests that are parked. */
  void add(Rule rule) {
    rules = Stream.concat(rules.stream(), Stream.of(rule)).toList();
    for (Line line : List.copyOf(lines.values())) {
      if (line.passage != null) {
        line.passage.proceed();
      }
    }
  }

  List<Peer> connectionsOf(String clientId) {
    return lines.keySet().stream()
        .filter(peer -> clientId.equals(Objects.requireNonNull(lines.get(peer)).clientId))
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

  Set<ErrorCode> errorsIn(ApiMessage response) {
    return scanner.errorsIn(response);
  }

  void hit(Call<?, ?> call, ArmedFault fault) {
    fault.hit();
    onHit.accept(call, fault.toString());
  }

  void dropAllFrom(Peer peer) {
    Line line = lines.get(peer);
    if (line != null) {
      line.dropped = true;
    }
  }

  void ended(Passage passage) {
    Peer peer = passage.call().caller().peer();
    Line line = lines.get(peer);
    if (line == null || line.passage != passage) {
      return;
    }
    line.passage = null;
    // Each of these may end at once and come back here, which must not deepen the stack.
    if (!line.catchingUp) {
      line.catchingUp = true;
      while (line.passage == null && !line.behind.isEmpty()) {
        serve(line.behind.remove()).abandon();
      }
      line.catchingUp = false;
      forgetIfDone(peer, line);
    }
  }

  private Line lineOf(Caller caller) {
    Peer peer = caller.peer();
    Line line = lines.get(peer);
    if (line == null) {
      Line opened = new Line();
      line = opened;
      lines.put(peer, opened);
      peer.whenClosed(
          () -> {
            opened.closed = true;
            forgetIfDone(peer, opened);
          });
    }
    line.clientId = caller.clientId();
    return line;
  }

  private void forgetIfDone(Peer peer, Line line) {
    if (line.closed && line.passage == null && line.behind.isEmpty()) {
      lines.remove(peer);
    }
  }

  /** One connection, which has at most one request under way. */
  private static final class Line {
    final ArrayDeque<Call<?, ?>> behind = new ArrayDeque<>(0);
    String clientId = "";
    @Nullable Passage passage;
    boolean catchingUp;
    boolean dropped;
    boolean closed;
  }
}
