package dev.embeddedbroker.internal.handle;

import dev.embeddedbroker.BrokerListener;
import dev.embeddedbroker.internal.config.ClientTimers;
import dev.embeddedbroker.internal.hooks.RegistryHost;
import dev.embeddedbroker.internal.loop.Port;
import dev.embeddedbroker.internal.security.SecuritySpec;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The embedded {@link BrokerListener}, with a port for each node. */
public record ListenerHandle(
    List<Port> ports,
    @Nullable SecuritySpec security,
    @Nullable RegistryHost registry,
    boolean savesWaiting)
    implements BrokerListener {
  @Override
  public String bootstrapServers() {
    List<String> addresses = new ArrayList<>();
    for (Port port : ports) {
      addresses.add(port.advertised.address());
    }
    return String.join(",", addresses);
  }

  @Override
  public Map<String, Object> clientConfig() {
    return withTimers(connectionConfig());
  }

  @Override
  public Map<String, Object> clientConfig(String user) {
    return withTimers(connectionConfig(user));
  }

  public Map<String, Object> shortTimers() {
    return savesWaiting ? ClientTimers.shortened() : Map.of();
  }

  public Map<String, Object> connectionConfig() {
    return RegistryHost.addTo(
        security == null
            ? Map.of("bootstrap.servers", bootstrapServers())
            : security.of(name()).clientConfig(bootstrapServers(), security.ownUser()),
        registry);
  }

  public Map<String, Object> connectionConfig(String user) {
    if (security == null || !security.of(name()).identifiesClients()) {
      throw new IllegalStateException(
          "This broker has no users on the listener "
              + name()
              + ": it has neither SASL nor mutual TLS");
    }
    return RegistryHost.addTo(security.of(name()).clientConfig(bootstrapServers(), user), registry);
  }

  @Override
  public int boundPort(int nodeId) {
    if (nodeId < 0 || nodeId >= ports.size()) {
      throw new IllegalArgumentException("There is no node " + nodeId + ". Their ids count from 0");
    }
    return ports.get(nodeId).bound.port();
  }

  private Map<String, Object> withTimers(Map<String, Object> connection) {
    if (!savesWaiting) {
      return connection;
    }
    Map<String, Object> config = new HashMap<>(connection);
    config.putAll(shortTimers());
    return Map.copyOf(config);
  }

  public String name() {
    return ports.get(0).entrance.listener();
  }

  @Override
  public String toString() {
    return "Listener " + name() + " at " + bootstrapServers();
  }
}
