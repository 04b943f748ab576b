package dev.embeddedbroker.internal.trial;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.api.Call;
import dev.embeddedbroker.internal.api.Reply;
import dev.embeddedbroker.internal.api.Stage;
import dev.embeddedbroker.internal.protocol.Peer;
import dev.embeddedbroker.internal.protocol.Refusal;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.common.protocol.ApiMessage;

/** One instance of an application, as the broker sees it: the clients that come by one route. */
public final class Instance {
  private final Owner owner;
  private final Set<Peer> peers = new HashSet<>();
  private final Set<Reply<?>> underWay = new LinkedHashSet<>();
  private final List<Runnable> held = new ArrayList<>();
  final Set<String> transactionalIds = new HashSet<>();
  private State state = State.RUNNING;
  private boolean closing;

  /** Runs the application's code, and so does all of its work off the broker's thread. */
  public interface Owner {
    /** Gives the new instance once it has started, or fails if none can. */
    CompletableFuture<Instance> replace();

    void closeInBackground();

    /** Whether these are the frames of a call into the instance. */
    boolean isCalledIn(StackTraceElement[] stack);
  }

  private enum State {
    RUNNING,
    FROZEN,
    CRASHED,
    /** Crashed, and told no, so that it lets go of what its successor needs. */
    REFUSED
  }

  public Instance(Owner owner) {
    this.owner = owner;
  }

  public boolean isRunning() {
    return state == State.RUNNING;
  }

  /** What it does from now on is not a step, since no successor would follow it. */
  public void beginClosing() {
    closing = true;
  }

  boolean takesSteps() {
    return isRunning() && !closing;
  }

  Owner owner() {
    return owner;
  }

  public void crash() {
    state = State.CRASHED;
    closing = true;
    held.clear();
    List.copyOf(underWay).forEach(Reply::abandon);
    // The sockets stay open and silent, but to the broker a dead process has closed them.
    List.copyOf(peers).forEach(Peer::closed);
  }

  void freeze() {
    state = State.FROZEN;
    closing = true;
    peers.forEach(peer -> peer.setCutOff(true));
  }

  /** Serves it again, beginning with what was held while it was frozen. */
  void wake() {
    state = State.RUNNING;
    peers.forEach(peer -> peer.setCutOff(false));
    List<Runnable> due = List.copyOf(held);
    held.clear();
    due.forEach(this::whenRunning);
  }

  void refuse() {
    state = State.REFUSED;
  }

  void whenRunning(Runnable action) {
    if (state == State.RUNNING) {
      action.run();
    } else if (state == State.FROZEN) {
      held.add(action);
    }
  }

  Reply<?> serve(Call<?, ?> call, Stage next) {
    if (state == State.REFUSED) {
      return refusalOf(call);
    }
    Peer peer = call.caller().peer();
    if (peers.add(peer)) {
      peer.whenClosed(() -> peers.remove(peer));
    }
    Reply<ApiMessage> reply = Reply.parked();
    whenRunning(
        () -> {
          transactionalIds.addAll(call.subject().transactionalIds());
          Reply<?> work = next.serve(call);
          underWay.add(work);
          reply.onAbandon(work::abandon).onQueued(work::queued);
          work.whenSettled(
              outcome -> {
                underWay.remove(work);
                whenRunning(() -> reply.settle(outcome));
              });
        });
    return reply;
  }

  private static Reply<?> refusalOf(Call<?, ?> call) {
    return switch (call.api()) {
      case API_VERSIONS, SASL_HANDSHAKE, SASL_AUTHENTICATE, METADATA, FIND_COORDINATOR ->
          call.handle();
      default ->
          call.refuse(
              new Refusal(
                  !call.subject().groups().isEmpty()
                      ? ErrorCode.GROUP_AUTHORIZATION_FAILED
                      : call.subject().topics().isEmpty()
                          ? ErrorCode.CLUSTER_AUTHORIZATION_FAILED
                          : ErrorCode.TOPIC_AUTHORIZATION_FAILED));
    };
  }
}
