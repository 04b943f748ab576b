package dev.embeddedbroker.internal.intercept;

import dev.embeddedbroker.Api;
import dev.embeddedbroker.internal.api.Call;
import dev.embeddedbroker.internal.api.Reply;
import dev.embeddedbroker.internal.api.Stage;
import dev.embeddedbroker.internal.hooks.Instance;
import dev.embeddedbroker.internal.protocol.Peer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.apache.kafka.common.protocol.ApiMessage;

/** Lets the requests of one instance pass, holds them, or drops them. */
public final class Gate {
  final Instance instance;
  final Memberships memberships = new Memberships();
  final Set<String> transactionalIds = new HashSet<>();
  private final Set<Peer> peers = new HashSet<>();
  private final Set<Reply<?>> underWay = new LinkedHashSet<>();
  private final List<Runnable> held = new ArrayList<>();
  private volatile State state = State.OPEN;
  private boolean closing;

  private enum State {
    OPEN,
    HOLDING,
    SHUT
  }

  public Gate(Instance instance) {
    this.instance = instance;
  }

  /** Any thread may ask. */
  public boolean isOpen() {
    return state == State.OPEN;
  }

  public void beginClosing() {
    closing = true;
  }

  public void hold() {
    if (state == State.OPEN) {
      state = State.HOLDING;
      peers.forEach(peer -> peer.setCutOff(true));
    }
  }

  /** Serves it again, beginning with what was held. */
  public void open() {
    if (state == State.HOLDING) {
      state = State.OPEN;
      peers.forEach(peer -> peer.setCutOff(false));
      List<Runnable> due = List.copyOf(held);
      held.clear();
      due.forEach(this::whenOpen);
    }
  }

  public void shut() {
    state = State.SHUT;
    held.clear();
    List.copyOf(underWay).forEach(Reply::abandon);
    // The news that its sockets have closed may be long in coming, or never come.
    List.copyOf(peers).forEach(Peer::closed);
  }

  boolean isShut() {
    return state == State.SHUT;
  }

  boolean isClosing() {
    return closing;
  }

  Reply<?> serve(Call<?, ?> call, Stage next) {
    Peer peer = call.caller().peer();
    if (peers.add(peer)) {
      peer.setCutOff(!isOpen());
      peer.whenClosed(() -> peers.remove(peer));
    }
    Reply<ApiMessage> reply = Reply.parked();
    whenOpen(
        () -> {
          transactionalIds.addAll(usedBy(call));
          memberships.note(call);
          Reply<?> work = next.serve(call);
          underWay.add(work);
          reply.onAbandon(work::abandon).onQueued(work::queued);
          work.whenSettled(
              outcome -> {
                underWay.remove(work);
                whenOpen(() -> reply.settle(outcome));
              });
          if (reply.isSettled()) {
            work.abandon();
          }
        });
    return reply;
  }

  /**
   * The transactional ids that a request takes up, which one that only asks about them does not.
   */
  static Set<String> usedBy(Call<?, ?> call) {
    return call.api() == Api.DESCRIBE_TRANSACTIONS || call.api() == Api.FIND_COORDINATOR
        ? Set.of()
        : call.subject().transactionalIds();
  }

  private void whenOpen(Runnable action) {
    if (state == State.OPEN) {
      action.run();
    } else if (state == State.HOLDING) {
      held.add(action);
    }
  }
}
