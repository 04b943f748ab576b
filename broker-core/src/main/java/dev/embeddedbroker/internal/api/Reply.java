package dev.embeddedbroker.internal.api;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.apache.kafka.common.protocol.ApiMessage;
import org.jspecify.annotations.Nullable;

/**
 * A handler's result, which is settled now or later. The connection waits until it is.
 *
 * <p>A disconnect cancels a parked reply but not the request's effect. For example, a member that
 * hangs up in the middle of a join is still in the next generation.
 */
public final class Reply<R extends ApiMessage> {
  private final List<Consumer<Outcome>> listeners = new ArrayList<>(2);
  private @Nullable Outcome outcome;
  private @Nullable Runnable onAbandon;
  private @Nullable Runnable onHurry;
  private @Nullable Consumer<Call<?, ?>> onQueued;

  private Reply() {}

  public static <R extends ApiMessage> Reply<R> now(R response) {
    return of(new Outcome(response, false));
  }

  /** No answer, and the connection goes on to its next request. */
  public static <R extends ApiMessage> Reply<R> none() {
    return of(Outcome.SILENCE);
  }

  public static <R extends ApiMessage> Reply<R> hangUp() {
    return of(Outcome.HANG_UP);
  }

  public static <R extends ApiMessage> Reply<R> of(Outcome outcome) {
    Reply<R> reply = new Reply<>();
    reply.outcome = outcome;
    return reply;
  }

  public static <R extends ApiMessage> Reply<R> parked() {
    return new Reply<>();
  }

  public void complete(R response) {
    settle(new Outcome(response, false));
  }

  /** The first outcome counts, and later ones are dropped. */
  public void settle(Outcome result) {
    if (outcome == null) {
      outcome = result;
      listeners.forEach(listener -> listener.accept(result));
    }
  }

  public boolean isSettled() {
    return outcome != null;
  }

  /** Listeners run in the order that they were added; at once, if the reply is settled. */
  public void whenSettled(Consumer<Outcome> listener) {
    if (outcome != null) {
      listener.accept(outcome);
    } else {
      listeners.add(listener);
    }
  }

  /** Sets what frees a parked request's resources if its connection closes first. */
  public Reply<R> onAbandon(Runnable action) {
    onAbandon = action;
    return this;
  }

  /** Sets what to do when a request arrives behind this one while it is parked. */
  public Reply<R> onQueued(Consumer<Call<?, ?>> action) {
    onQueued = action;
    return this;
  }

  /** The connection has closed. That cancels the reply, not the request's effect. */
  public void abandon() {
    if (outcome == null) {
      if (onAbandon != null) {
        onAbandon.run();
      }
      settle(Outcome.SILENCE);
    }
  }

  public void queued(Call<?, ?> next) {
    if (outcome == null && onQueued != null) {
      onQueued.accept(next);
    }
  }

  /** Sets how a request that waits for records is answered with what there is. */
  public Reply<R> onHurry(Runnable action) {
    onHurry = action;
    return this;
  }

  public void hurry() {
    if (outcome == null && onHurry != null) {
      onHurry.run();
    }
  }
}
