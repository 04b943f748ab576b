package dev.embeddedbroker.internal.trial;

import dev.embeddedbroker.internal.api.Call;
import dev.embeddedbroker.internal.api.Domain;
import dev.embeddedbroker.internal.api.Reply;
import dev.embeddedbroker.internal.api.Stage;
import dev.embeddedbroker.internal.protocol.Peer;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The instances of a broker's applications. It is the first stage, so nothing hears from the dead.
 */
public final class Instances implements Stage {
  private final Map<String, Instance> byRoute = new HashMap<>();
  private final Domain domain;
  private final Consumer<Predicate<Peer>> disconnect;
  private final Stage next;

  public Instances(Domain domain, Consumer<Predicate<Peer>> disconnect, Stage next) {
    this.domain = domain;
    this.disconnect = disconnect;
    this.next = next;
  }

  @Override
  public Reply<?> serve(Call<?, ?> call) {
    Instance instance = of(call.caller().peer());
    return instance == null ? next.serve(call) : instance.serve(call, next);
  }

  public void add(String route, Instance instance) {
    byRoute.put(route, instance);
  }

  public void remove(Instance instance) {
    disconnect(peer -> of(peer) == instance);
    byRoute.values().remove(instance);
  }

  /** Ends what a cut-off instance left, as the passing of time would. */
  public void timeOut(Instance gone, boolean alsoTransactions) {
    domain.time().endWaitsForAbsentClients();
    if (alsoTransactions) {
      domain
          .transactions()
          .abortOpen(
              id ->
                  gone.transactionalIds.contains(id)
                      && byRoute.values().stream()
                          .noneMatch(
                              other -> other.isRunning() && other.transactionalIds.contains(id)));
    }
  }

  /** Fails all that a crashed instance asks, so that it can close. */
  public void refuse(Instance crashed) {
    disconnect(peer -> of(peer) == crashed);
    crashed.refuse();
  }

  /** Lets a crashed instance close in peace, once the test has been judged. */
  public void readmit(Instance crashed) {
    disconnect(peer -> of(peer) == crashed);
    crashed.wake();
  }

  @Nullable Instance of(Peer peer) {
    return byRoute.get(peer.entrance().route());
  }

  void disconnect(Predicate<Peer> chosen) {
    disconnect.accept(chosen);
  }
}
