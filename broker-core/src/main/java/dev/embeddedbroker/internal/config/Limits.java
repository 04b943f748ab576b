package dev.embeddedbroker.internal.config;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.logging.Warnings;
import dev.embeddedbroker.internal.protocol.Refusal;
import java.net.InetAddress;

/** The limits of one broker, and what it says when one is reached. */
public final class Limits {
  private final Settings broker;
  private final Warnings warnings = new Warnings();

  Limits(Settings broker) {
    this.broker = broker;
  }

  public long of(Limit limit) {
    return limit.in(broker);
  }

  public long idleMillis() {
    return broker.getLong("connections.max.idle.ms");
  }

  /** A listener's own limit, which holds beside that of its node. */
  public long connectionsTo(String listener) {
    String own = broker.find(ListenerSpec.prefix(listener).concat("max.connections"));
    return own == null ? Long.MAX_VALUE : Long.parseLong(own.strip());
  }

  public long connectionsFrom(InetAddress address) {
    for (String override :
        ConfigValues.items(broker.getString("max.connections.per.ip.overrides"))) {
      int colon = override.lastIndexOf(':');
      String host = override.substring(0, Math.max(0, colon)).strip();
      if (host.equals(address.getHostAddress())
          || (host.equals("localhost") && address.isLoopbackAddress())) {
        return Long.parseLong(override.substring(colon + 1).strip());
      }
    }
    return of(Limit.ADDRESS_CONNECTIONS);
  }

  /** Logs the first breach of each limit, because many responses have no field for a message. */
  public String reached(Limit limit, String refused) {
    String message = limit.explain(refused, broker);
    warnings.once(limit.configName(), message);
    return message;
  }

  /** No client retries on this code. */
  public Refusal refusal(Limit limit, String refused) {
    return new Refusal(ErrorCode.POLICY_VIOLATION, reached(limit, refused));
  }
}
