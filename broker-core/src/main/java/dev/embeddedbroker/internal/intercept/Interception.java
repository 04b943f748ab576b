package dev.embeddedbroker.internal.intercept;

import dev.embeddedbroker.internal.api.ApiTable;
import dev.embeddedbroker.internal.api.Call;
import dev.embeddedbroker.internal.api.Domain;
import dev.embeddedbroker.internal.api.Reply;
import dev.embeddedbroker.internal.api.Stage;
import dev.embeddedbroker.internal.cluster.Cluster;
import dev.embeddedbroker.internal.cluster.ClusterTopic;
import dev.embeddedbroker.internal.fault.FaultBoard;
import dev.embeddedbroker.internal.fault.RivalMember;
import dev.embeddedbroker.internal.group.GroupState;
import dev.embeddedbroker.internal.group.Groups;
import dev.embeddedbroker.internal.hooks.Action;
import dev.embeddedbroker.internal.hooks.Controls;
import dev.embeddedbroker.internal.hooks.HeldInput;
import dev.embeddedbroker.internal.hooks.Instance;
import dev.embeddedbroker.internal.hooks.Observer;
import dev.embeddedbroker.internal.progress.Positions;
import dev.embeddedbroker.internal.protocol.Peer;
import dev.embeddedbroker.internal.shared.handle.MemberValue;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.apache.kafka.common.message.FetchRequestData;
import org.jspecify.annotations.Nullable;

/** The stage that shows an application's requests to an {@link Observer}. */
public final class Interception implements Stage, Controls {
  final Parts parts;
  final Observer observer;
  final Actions actions;
  final RefusedBatches refused = new RefusedBatches();
  private final Stage next;
  private final Memberships ofNoInstance = new Memberships();
  private final Set<Peer> peers = new HashSet<>();
  private final Set<String> writtenTopics = new HashSet<>();
  private @Nullable LaterHalf heldInput;

  /** What it works with. */
  public record Parts(
      Domain domain, ApiTable apis, FaultBoard faults, Positions positions, Gates gates) {}

  public Interception(Parts parts, Observer observer, boolean listRecords, Stage next) {
    this.parts = parts;
    this.observer = observer;
    this.actions = new Actions(parts, listRecords);
    this.next = next;
  }

  @Override
  public Reply<?> serve(Call<?, ?> call) {
    Peer peer = call.caller().peer();
    Gate gate = parts.gates.of(peer);
    if (gate == null) {
      if (!observer.observes(call.caller().clientId())) {
        return next.serve(call);
      }
      ofNoInstance.note(call);
    }
    if (peers.add(peer)) {
      peer.whenClosed(() -> peers.remove(peer));
    }
    HeldExchange exchange = new HeldExchange(this, call, gate);
    for (Action action : exchange.actions()) {
      if (action.kind() == Action.Kind.WRITE) {
        writtenTopics.add(action.name());
      }
    }
    observer.arrived(exchange);
    return exchange.reply;
  }

  @Override
  public long now() {
    return parts.domain.time().real().elapsedMillis();
  }

  @Override
  public void schedule(Object key, long delayMillis, Runnable action) {
    parts.domain.time().scheduleInRealTime(key, delayMillis, action);
  }

  @Override
  public List<GroupView> groupsOf(@Nullable Instance instance) {
    return membershipsOf(instance).groups(parts.domain.groups()).stream()
        .map(
            group ->
                new GroupView(
                    group.id(),
                    group.isStable(),
                    group.type().equals("share"),
                    RivalMember.fits(group)))
        .toList();
  }

  @Override
  public boolean isConnected(@Nullable Instance instance) {
    return peers.stream()
        .map(parts.gates::of)
        .anyMatch(gate -> (gate == null ? null : gate.instance) == instance);
  }

  @Override
  public void evict(@Nullable Instance instance, String groupId, @Nullable String clientId) {
    Groups groups = parts.domain.groups();
    GroupState group = groups.find(groupId);
    for (MemberValue member :
        group == null ? List.<MemberValue>of() : membershipsOf(instance).membersOf(group)) {
      if (clientId == null || clientId.equals(member.clientId())) {
        // Looked up anew, because an eviction can turn the group into a classic one.
        parts.faults.redelivery().evict(Objects.requireNonNull(groups.find(groupId)), member);
      }
    }
  }

  @Override
  public Runnable addRival(String groupId) {
    return RivalMember.fits(parts.domain.groups().find(groupId))
        ? RivalMember.join(parts.domain, parts.apis, groupId)::vanish
        : () -> {};
  }

  @Override
  public Runnable holdRebalance(String groupId) {
    Groups groups = parts.domain.groups();
    groups.holdRebalance(groupId);
    GroupState group = groups.find(groupId);
    if (group != null && !group.isEmpty()) {
      group.forceRebalance();
    }
    return () -> groups.releaseRebalance(groupId);
  }

  @Override
  public void addPartition(String topic) {
    Cluster cluster = parts.domain.cluster();
    ClusterTopic found = cluster.topic(topic);
    if (found != null) {
      cluster.addPartitions(found, cluster.place(1, found.partitions().get(0).replicas().size()));
    }
  }

  @Override
  public HeldInput holdBackInput() {
    if (heldInput != null) {
      heldInput.releaseAll();
    }
    heldInput = new LaterHalf(parts.domain, peers::contains, writtenTopics);
    parts.domain.fetches().limitTo(heldInput);
    return heldInput;
  }

  @Override
  public void dropConnections() {
    parts.gates.disconnect(Set.copyOf(peers)::contains);
  }

  @Override
  public boolean hasOrphanedTransactions() {
    return parts.gates.hasOrphanedTransactions();
  }

  /** Passes an observed request on to its handler. */
  Reply<?> work(Call<?, ?> call) {
    if (heldInput != null && call.request() instanceof FetchRequestData fetch) {
      heldInput.fetching(fetch, call.caller());
    }
    return next.serve(call);
  }

  Memberships membershipsOf(@Nullable Instance instance) {
    return instance == null
        ? ofNoInstance
        : parts.gates.of(instance).map(gate -> gate.memberships).orElseGet(Memberships::new);
  }
}
