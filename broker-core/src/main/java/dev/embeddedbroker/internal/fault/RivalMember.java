package dev.embeddedbroker.internal.fault;

import dev.embeddedbroker.internal.api.ApiTable;
import dev.embeddedbroker.internal.api.Domain;
import dev.embeddedbroker.internal.cluster.InternalTopic;
import dev.embeddedbroker.internal.group.GroupState;
import dev.embeddedbroker.internal.group.classic.ClassicGroup;
import dev.embeddedbroker.internal.group.classic.ConsumerBytes;
import dev.embeddedbroker.internal.protocol.Caller;
import dev.embeddedbroker.internal.protocol.Peer;
import dev.embeddedbroker.internal.shared.text.Words;
import dev.embeddedbroker.internal.shared.wait.Backlog;
import java.net.InetAddress;
import java.util.List;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.apache.kafka.common.protocol.ApiMessage;
import org.jspecify.annotations.Nullable;

/**
 * A member that the broker plays itself. It takes its share of the partitions, and reads nothing.
 */
public abstract class RivalMember {
  static final int SESSION_MILLIS = 45_000;
  private static final long HEARTBEAT_MILLIS = 20;

  final String groupId;
  final List<String> topics;
  String memberId = "";
  private final Domain domain;
  private final ApiTable apis;
  private Peer peer;
  private boolean waiting;
  private boolean gone;

  RivalMember(Domain domain, ApiTable apis, GroupState group) {
    this.domain = domain;
    this.apis = apis;
    this.groupId = group.id();
    this.topics = List.copyOf(new TreeSet<>(group.subscribedTopics()));
    this.peer = connect();
  }

  /** Whether a rival can pass for one of the group's members. */
  public static boolean fits(@Nullable GroupState group) {
    return group != null
        && !group.isEmpty()
        && group.protocolType().equals(ConsumerBytes.PROTOCOL_TYPE)
        && !Backlog.isStreams(group.members());
  }

  public static RivalMember join(Domain domain, ApiTable apis, String groupId) {
    GroupState group = domain.groups().find(groupId);
    if (group == null || !fits(group)) {
      throw new IllegalStateException(
          "Group "
              + Words.quoted(groupId)
              + " can have no rival: "
              + (group == null || group.isEmpty()
                  ? "it has no members whose subscription a rival could copy. Call awaitStable first"
                  : "its members are not plain consumers"));
    }
    RivalMember rival =
        group instanceof ClassicGroup classic
            ? new ClassicRival(domain, apis, classic)
            : new ConsumerRival(domain, apis, group);
    rival.tick();
    return rival;
  }

  public void leave() {
    if (!gone) {
      gone = true;
      sendLeave();
      die();
    }
  }

  public void die() {
    gone = true;
    domain.time().cancel(this);
    peer.closed();
  }

  /** Takes it out of the group, even if it has died. */
  public void vanish() {
    leave();
    GroupState group = domain.groups().find(groupId);
    if (group != null) {
      group.evict(memberId);
    }
  }

  /** Sends the request that is due. */
  abstract void step();

  abstract void sendLeave();

  <R> void send(ApiMessage request, int version, Class<R> type, Consumer<R> onAnswer) {
    if (peer.nodeId() != coordinator()) {
      peer = connect();
    }
    waiting = true;
    apis.handle(request, new Caller(peer, GroupState.RIVAL_CLIENT_ID, (short) version))
        .whenSettled(
            outcome -> {
              waiting = false;
              onAnswer.accept(type.cast(outcome.response()));
            });
  }

  // Never from an answer, which can come in the middle of another member's request.
  private void tick() {
    domain.time().scheduleInRealTime(this, HEARTBEAT_MILLIS, this::tick);
    if (!waiting) {
      step();
    }
  }

  private int coordinator() {
    return domain.cluster().homeOf(InternalTopic.OFFSETS, groupId).leader();
  }

  private Peer connect() {
    Peer connection = new Peer(coordinator(), InetAddress.getLoopbackAddress());
    connection.authenticatedAs(Peer.OF_THE_BROKER);
    return connection;
  }
}
