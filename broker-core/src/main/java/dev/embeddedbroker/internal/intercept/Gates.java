package dev.embeddedbroker.internal.intercept;

import dev.embeddedbroker.Api;
import dev.embeddedbroker.internal.api.Call;
import dev.embeddedbroker.internal.api.Domain;
import dev.embeddedbroker.internal.api.Reply;
import dev.embeddedbroker.internal.api.Stage;
import dev.embeddedbroker.internal.hooks.Instance;
import dev.embeddedbroker.internal.protocol.Peer;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The gates of a broker's instances. It is the first stage, so nothing hears from the dead. */
public final class Gates implements Stage {
  // A successor that has stopped setting things up has left the old transactions alone for good.
  private static final long SETTLED_MILLIS = 3000;
  private static final Set<Api> ROUTINE =
      EnumSet.of(
          Api.FETCH,
          Api.SHARE_FETCH,
          Api.METADATA,
          Api.OFFSET_FETCH,
          Api.OFFSET_COMMIT,
          Api.HEARTBEAT,
          Api.CONSUMER_GROUP_HEARTBEAT,
          Api.SHARE_GROUP_HEARTBEAT,
          Api.STREAMS_GROUP_HEARTBEAT);

  private final Map<String, Gate> byRoute = new HashMap<>();
  private final Set<String> orphanedIds = new HashSet<>();
  private final Domain domain;
  private final Consumer<Predicate<Peer>> disconnect;
  private final Stage next;

  public Gates(Domain domain, Consumer<Predicate<Peer>> disconnect, Stage next) {
    this.domain = domain;
    this.disconnect = disconnect;
    this.next = next;
  }

  @Override
  public Reply<?> serve(Call<?, ?> call) {
    Gate gate = of(call.caller().peer());
    if (gate == null) {
      return next.serve(call);
    }
    if (!orphanedIds.isEmpty() && gate.isOpen() && !ROUTINE.contains(call.api())) {
      orphanedIds.removeAll(Gate.usedBy(call));
      domain.time().scheduleInRealTime(this, SETTLED_MILLIS, this::timeOutOrphans);
    }
    return gate.serve(call, next);
  }

  public void add(String route, Gate gate) {
    byRoute.put(route, gate);
  }

  public void remove(Gate gate) {
    disconnect(peer -> of(peer) == gate);
    byRoute.values().remove(gate);
  }

  /**
   * Ends the sessions that an instance left, as the passing of time would. Kafka keeps its
   * transactions for a successor to commit or to fence, as Flink's sink does, so those time out
   * only once the successor has settled.
   */
  public void timeOut(Gate gone) {
    domain.time().endWaitsForAbsentClients();
    if (gone.isShut()) {
      orphanedIds.addAll(gone.transactionalIds);
      byRoute.values().stream()
          .filter(Gate::isOpen)
          .forEach(other -> orphanedIds.removeAll(other.transactionalIds));
      // A zombie's successor has started long since, and may have nothing more to ask.
      if (byRoute.values().stream().anyMatch(Gate::isOpen)) {
        domain.time().scheduleInRealTime(this, SETTLED_MILLIS, this::timeOutOrphans);
      }
    }
  }

  boolean hasOrphanedTransactions() {
    return domain.transactions().open().stream().anyMatch(open -> orphanedIds.contains(open.id()));
  }

  public @Nullable Gate of(Peer peer) {
    return byRoute.get(peer.entrance().route());
  }

  Optional<Gate> of(Instance instance) {
    return byRoute.values().stream().filter(gate -> gate.instance == instance).findAny();
  }

  void disconnect(Predicate<Peer> chosen) {
    disconnect.accept(chosen);
  }

  private void timeOutOrphans() {
    domain.transactions().abortOpen(orphanedIds::contains);
    orphanedIds.clear();
  }
}
