package dev.embeddedbroker.internal.api;

/** One step on a request's way to its handler: the login gate, the journal, faults, quotas. */
public interface Stage {
  /** Replies, or passes the call to the next stage, now or later. */
  Reply<?> serve(Call<?, ?> call);
}
