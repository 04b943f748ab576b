package dev.embeddedbroker.internal.api;

/** News of requests. A listener must not keep a call or a response: they hold records. */
public interface CallListener {
  /** The call has come, and has yet to meet any fault. */
  default void arrived(Call<?, ?> call) {}

  /** The call has ended. The outcome is what the client gets, after any fault. */
  default void served(Call<?, ?> call, Outcome outcome) {}

  /** The broker was reset: forget all that came before. */
  default void journalCleared() {}
}
