package dev.embeddedbroker.internal.hooks;

/** Hears of each step of an application, and decides when it may go on. */
public interface Observer {
  /** Whether a client that belongs to no instance is the application's. */
  boolean observes(String clientId);

  /** On the broker's thread. Nothing happens until the exchange is told how to go on. */
  void arrived(Exchange exchange);

  /** As {@link #arrived}, once the request has taken effect and its answer is ready. */
  void answered(Exchange exchange);

  /** On the thread that takes the step, which it may block. Returns whether the step is to fail. */
  boolean failsOutside(OutsideStep step);

  /** On any thread but the broker's, before the start function is called. */
  void starting(Instance instance);
}
