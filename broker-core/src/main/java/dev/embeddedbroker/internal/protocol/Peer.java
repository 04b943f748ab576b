package dev.embeddedbroker.internal.protocol;

import java.net.InetAddress;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/** The client's end of one connection. */
public final class Peer {
  public static final String ANONYMOUS = "User:ANONYMOUS";

  /** The principal of what the broker itself does for a test. No client can have it. */
  public static final String OF_THE_BROKER = "Broker:test";

  private final int nodeId;
  private final InetAddress address;
  private final Entrance entrance;
  private String software = "";
  private String clientId = "";
  private final Set<Runnable> closeListeners = new LinkedHashSet<>();
  private String principal = ANONYMOUS;
  private boolean open = true;
  private boolean cutOff;
  private int muteMillis;
  private IntSupplier fetchAllowance = () -> Integer.MAX_VALUE;
  private @Nullable BareFrames bareFrames;

  /** Answers frames that have no header, as SASL's have after a handshake of version 0. */
  public interface BareFrames {
    /** No answer closes the connection. */
    Optional<byte[]> answer(byte[] frame);
  }

  /**
   * The way by which a client came.
   *
   * @param listener the name of the listener whose security applies
   * @param route the name of the set of addresses that the client is told
   */
  public record Entrance(String listener, String route) {}

  /** For a caller that came by no socket. It is told the addresses of the first listener. */
  public Peer(int nodeId, InetAddress address) {
    this(nodeId, address, new Entrance("", ""));
  }

  public Peer(int nodeId, InetAddress address, Entrance entrance) {
    this.entrance = entrance;
    this.nodeId = nodeId;
    this.address = address;
  }

  /** The node that the client is connected to. */
  public int nodeId() {
    return nodeId;
  }

  public InetAddress address() {
    return address;
  }

  public Entrance entrance() {
    return entrance;
  }

  /** The name and version of the client's library, if it has said (KIP-511). */
  public String software() {
    return software;
  }

  public void setSoftware(String nameAndVersion) {
    software = nameAndVersion;
  }

  /** The id under which the client asked for the versions, as it does first of all. */
  public String clientId() {
    return clientId;
  }

  public void setClientId(String id) {
    clientId = id;
  }

  public String principal() {
    return principal;
  }

  public void authenticatedAs(String principal) {
    this.principal = principal;
  }

  public boolean isOpen() {
    return open;
  }

  /** Whether the client can still reach us here: it is connected, and no fault cuts it off. */
  public boolean isInTouch() {
    return open && !cutOff;
  }

  public void setCutOff(boolean cutOff) {
    this.cutOff = cutOff;
  }

  /** The most bytes of records that there is room to send to this client now. */
  public int fetchAllowance() {
    return fetchAllowance.getAsInt();
  }

  public void setFetchAllowance(IntSupplier allowance) {
    fetchAllowance = allowance;
  }

  /** Null while frames are requests. */
  public @Nullable BareFrames bareFrames() {
    return bareFrames;
  }

  public void setBareFrames(@Nullable BareFrames reader) {
    bareFrames = reader;
  }

  /** Makes the next request wait, counting from the end of the present one. */
  public void muteFor(int millis) {
    muteMillis = millis;
  }

  public int takeMuteMillis() {
    int millis = muteMillis;
    muteMillis = 0;
    return millis;
  }

  public void whenClosed(Runnable listener) {
    if (open) {
      closeListeners.add(listener);
    } else {
      listener.run();
    }
  }

  public void closed() {
    open = false;
    List<Runnable> listeners = List.copyOf(closeListeners);
    closeListeners.clear();
    listeners.forEach(Runnable::run);
  }
}
