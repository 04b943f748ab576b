package dev.embeddedbroker.internal.loop;

import dev.embeddedbroker.Report;
import dev.embeddedbroker.internal.api.ApiTable;
import dev.embeddedbroker.internal.api.Call;
import dev.embeddedbroker.internal.api.Domain;
import dev.embeddedbroker.internal.api.Reply;
import dev.embeddedbroker.internal.cluster.ClusterNode;
import dev.embeddedbroker.internal.cluster.Leadership;
import dev.embeddedbroker.internal.page.ReportValue;
import dev.embeddedbroker.internal.protocol.Caller;
import dev.embeddedbroker.internal.protocol.Peer;
import dev.embeddedbroker.internal.runtime.BrokerBuilder;
import dev.embeddedbroker.internal.time.ManualTime;
import java.io.ByteArrayOutputStream;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.kafka.common.protocol.ApiMessage;

/**
 * A whole broker with no thread and no socket, on a clock that the test moves. Its bugs are thrown
 * at the caller.
 */
public final class Socketless {
  public static final String PRINCIPAL = "User:tester";

  private final ManualTime real = new ManualTime();
  private final List<Link> links = new ArrayList<>();
  private final Assembly parts;

  public Socketless(int nodeCount, Map<String, String> config) {
    this(builder(nodeCount, config));
  }

  public Socketless(BrokerBuilder builder) {
    BrokerSpec spec = builder.checked();
    List<ClusterNode> nodes =
        IntStream.range(0, spec.nodes())
            .mapToObj(id -> new ClusterNode(id, "localhost", 1 + id))
            .toList();
    parts =
        new Assembly(
            spec,
            nodes,
            real.brokerTime(),
            bug -> {
              throw new AssertionError(bug);
            },
            () -> {});
  }

  private static BrokerBuilder builder(int nodeCount, Map<String, String> config) {
    BrokerBuilder builder = new BrokerBuilder().nodes(nodeCount);
    config.forEach(builder::config);
    return builder;
  }

  public Domain domain() {
    return parts.domain;
  }

  public Collection<ApiTable.Row> apis() {
    return parts.apis.rows();
  }

  /** Draws all of the failure report, which must cope with any history. */
  public String report() {
    Report report = ReportValue.of(parts.reporter().facts(null));
    return report.text() + report.html();
  }

  public void pass(long millis) {
    real.pass(millis);
  }

  public void jump(long millis) {
    real.brokerTime().advance(millis);
  }

  public void stopNode(int nodeId) {
    leadership().stopNode(nodeId);
    List.copyOf(links).stream().filter(link -> link.peer.nodeId() == nodeId).forEach(Link::close);
  }

  public void crashNode(int nodeId) {
    leadership().crashNode(nodeId);
    List.copyOf(links).stream().filter(link -> link.peer.nodeId() == nodeId).forEach(Link::close);
  }

  public boolean isAlive(int nodeId) {
    return domain().cluster().nodes().get(nodeId).isAlive();
  }

  public void startNode(int nodeId) {
    leadership().startNode(nodeId);
  }

  /** A link to a stopped node is closed from the start. */
  public Link connect(int nodeId) {
    Link link = new Link(new Peer(nodeId, InetAddress.getLoopbackAddress()));
    link.peer.authenticatedAs(PRINCIPAL);
    links.add(link);
    if (!isAlive(nodeId)) {
      link.close();
    }
    return link;
  }

  public Leadership leadership() {
    return parts.leadership();
  }

  /** A connection with one request at a time. */
  public final class Link {
    private final Peer peer;
    private Reply<?> reply;
    private byte[] answer;
    private boolean open = true;

    Link(Peer peer) {
      this.peer = peer;
    }

    public int nodeId() {
      return peer.nodeId();
    }

    public boolean isOpen() {
      return open;
    }

    /** Takes a frame without its length. */
    public void send(byte[] frame) {
      answer = null;
      Call<?, ?> call = open ? parts.service.decoder().decode(frame, peer) : null;
      if (call == null) {
        close();
        return;
      }
      reply = parts.service.stages().serve(call);
      reply.whenSettled(
          outcome -> {
            if (outcome.response() != null && open) {
              ByteArrayOutputStream joined = new ByteArrayOutputStream();
              call.frame(outcome.response())
                  .forEach(
                      piece -> joined.write(piece.array(), piece.position(), piece.remaining()));
              byte[] whole = joined.toByteArray();
              answer = Arrays.copyOfRange(whole, Integer.BYTES, whole.length);
            }
          });
    }

    /** Serves a request as it is, and tells the listener of its response, if it gets one. */
    public <R> void serve(ApiMessage request, int version, Consumer<R> listener) {
      reply = parts.apis.handle(request, new Caller(peer, "client", (short) version));
      reply.whenSettled(
          outcome -> {
            if (open && outcome.response() != null) {
              @SuppressWarnings("unchecked")
              R response = (R) outcome.response();
              listener.accept(response);
            }
          });
    }

    /** The response to the last request, without its length; null until there is one. */
    public byte[] answer() {
      return answer;
    }

    public void close() {
      if (open) {
        open = false;
        links.remove(this);
        if (reply != null) {
          reply.abandon();
        }
        peer.closed();
      }
    }
  }
}
