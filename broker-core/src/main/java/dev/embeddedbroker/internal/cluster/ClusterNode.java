package dev.embeddedbroker.internal.cluster;

import dev.embeddedbroker.internal.config.Endpoint;
import dev.embeddedbroker.internal.config.ListenerSpec;
import dev.embeddedbroker.internal.protocol.Peer;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A node's id and addresses. All nodes share one state. */
public final class ClusterNode {
  private final int id;
  private final Endpoint usual;
  private final Map<String, Endpoint> byRoute = new HashMap<>();
  private Map<String, String> ownConfig = Map.of();
  private State state = State.UP;
  private boolean paused;
  private boolean lagging;

  /** A node that has crashed is in the metadata until its session ends. */
  enum State {
    UP,
    CRASHED,
    DOWN_AFTER_CRASH,
    DOWN
  }

  /** Takes the address that clients of the first listener are told. */
  public ClusterNode(int id, String host, int port) {
    this.id = id;
    this.usual = new Endpoint(ListenerSpec.PLAINTEXT, host, port);
  }

  public int id() {
    return id;
  }

  public Endpoint address() {
    return usual;
  }

  /** Where a client is told to reach this node, which depends on the listener that it asks on. */
  public Endpoint addressFor(Peer peer) {
    return byRoute.getOrDefault(peer.entrance().route(), usual);
  }

  public void advertise(String route, Endpoint address) {
    byRoute.put(route, address);
  }

  public void setOwnConfig(Map<String, String> config) {
    ownConfig = config;
  }

  public @Nullable String rack() {
    return ownConfig.get("broker.rack");
  }

  /** The name of the node's one log directory. Nothing is written there. */
  public String logDirectory() {
    return "/embedded-broker/node-" + id;
  }

  /** The broker configs that tell this node from the others. */
  public Map<String, String> identity() {
    Map<String, String> identity = new HashMap<>(ownConfig);
    identity.put("node.id", Integer.toString(id));
    identity.put("broker.id", Integer.toString(id));
    identity.put("process.roles", "broker,controller");
    identity.put("log.dirs", logDirectory());
    return identity;
  }

  /** Whether the cluster takes it to be running. */
  public boolean isRunning() {
    return state == State.UP || state == State.CRASHED;
  }

  public boolean isAlive() {
    return state == State.UP;
  }

  public boolean isPaused() {
    return paused;
  }

  /** Whether it copies what its leaders append. */
  public boolean follows() {
    return isAlive() && !paused;
  }

  /** Whether it has been paused for longer than {@code replica.lag.time.max.ms}. */
  boolean hasLaggedTooLong() {
    return lagging;
  }

  State state() {
    return state;
  }

  void setState(State next) {
    state = next;
  }

  void setPaused(boolean now) {
    paused = now;
    lagging = false;
  }

  void laggedTooLong() {
    lagging = true;
  }
}
