package dev.embeddedbroker.kit.internal.shared;

import dev.embeddedbroker.Broker;
import java.util.Optional;

/** The broker that an adapter has given to this thread's test, so that a search can use it too. */
public final class BrokerInUse {
  private static final ThreadLocal<Broker> BROKER = new ThreadLocal<>();

  private BrokerInUse() {}

  /** Returns what ends that. */
  public static Runnable begin(Broker broker) {
    BROKER.set(broker);
    return BROKER::remove;
  }

  public static Optional<Broker> ofThisThread() {
    return Optional.ofNullable(BROKER.get());
  }
}
