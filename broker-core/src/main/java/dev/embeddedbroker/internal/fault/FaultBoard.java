package dev.embeddedbroker.internal.fault;

import dev.embeddedbroker.Api;
import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.api.Call;
import dev.embeddedbroker.internal.api.Domain;
import dev.embeddedbroker.internal.api.Stage;
import dev.embeddedbroker.internal.group.GroupState;
import dev.embeddedbroker.internal.progress.Positions;
import dev.embeddedbroker.internal.protocol.Peer;
import dev.embeddedbroker.internal.shared.text.Names;
import dev.embeddedbroker.internal.shared.text.Words;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;

/** All the faults of one broker: it makes them, and knows which have yet to hit. */
public final class FaultBoard {
  private static final int MOST_REMEMBERED = 100;

  private final Domain domain;
  private final Redelivery redelivery;
  private final FaultStage stage;
  private final RebalanceHolds holds;
  private final long seed;
  private int rulesMade;
  private final List<ArmedFault> faults = new ArrayList<>();
  private final ArrayDeque<Made> made = new ArrayDeque<>();

  /** A fault, and when it was made on the broker's clock. */
  public record Made(ArmedFault fault, long at) {}

  public FaultBoard(
      Domain domain,
      Positions positions,
      long seed,
      Stage next,
      BiConsumer<Call<?, ?>, String> onHit) {
    this.domain = domain;
    this.seed = seed;
    this.redelivery = new Redelivery(domain.groups(), positions, next);
    this.stage = new FaultStage(domain, redelivery, onHit);
    this.holds = new RebalanceHolds(domain.groups());
    domain.groups().listeners().add(holds);
    domain.cluster().addListener(stage);
  }

  public Stage stage() {
    return stage;
  }

  public Redelivery redelivery() {
    return redelivery;
  }

  public ArmedFault add(Selector selector, Choice choice, Moment moment, Effect effect, int limit) {
    String description =
        "on "
            + selector
            + choice.describe(seed)
            + (moment == Moment.SUCCESS ? ", do the work, then " : ", ")
            + effect;
    return add(description, selector, choice, moment, effect, limit);
  }

  public ArmedFault staleMetadata(Duration duration) {
    ArmedFault fault =
        add(
            "serve stale metadata for " + Words.duration(duration),
            Selector.of(EnumSet.of(Api.METADATA, Api.DESCRIBE_TOPIC_PARTITIONS)),
            Moment.RESPONSE,
            new StaleMetadata(domain.cluster()),
            ArmedFault.UNTIL_REMOVED);
    domain.time().schedule(fault, TimeUnit.MILLISECONDS.convert(duration), fault::remove);
    return fault;
  }

  public ArmedFault cutOff(String clientId) {
    ArmedFault fault =
        add(
            "cut off client \"" + clientId + "\"",
            Selector.of(Set.of()).withClientId(clientId),
            Moment.ANY,
            Effect.silence(),
            ArmedFault.UNTIL_REMOVED);
    // The clock may jump before the client's next heartbeat, so idle connections count at once.
    for (Peer peer : stage.connectionsOf(clientId)) {
      cutOffWhileInForce(peer, fault);
      if (fault.hits() == 0) {
        fault.hit(domain.time().now(), "the open connections of " + Words.quoted(clientId));
      }
    }
    return fault;
  }

  public ArmedFault failNextCommit(String groupId) {
    return add(
        "fail the next commit of group \"" + groupId + "\"",
        commitsOf(groupId),
        Moment.ARRIVAL,
        new CommitFailure(),
        1);
  }

  public ArmedFault rebalanceBeforeNextCommit(String groupId) {
    return add(
        "rebalance group \"" + groupId + "\" before its next commit of new records",
        commitsOf(groupId),
        Moment.ARRIVAL,
        new EvictCommitter(redelivery),
        1);
  }

  public ArmedFault holdRebalance(String groupId) {
    ArmedFault fault =
        keep(
            new ArmedFault(
                "hold the rebalance of group \"" + groupId + "\"",
                1,
                journal ->
                    "The groups are "
                        + Names.mostLike(
                            groupId, domain.groups().all().stream().map(GroupState::id).toList())
                        + "."));
    holds.add(groupId, fault);
    return fault;
  }

  /** Fails one request that has yet to pass the rules, as far as it has a place for the error. */
  public ArmedFault failOnly(Call<?, ?> call, ErrorCode error) {
    ArmedFault fault = new ArmedFault("fail with " + error, 1, journal -> "");
    stage.add(
        new Rule(
            Selector.of(Set.of(call.api())),
            Moment.ARRIVAL,
            each -> each == call,
            Effect.failure(error),
            fault));
    return fault;
  }

  /** Puts a fault of a search in the journal and the report. */
  public void note(Call<?, ?> call, String description) {
    stage.hit(call, keep(new ArmedFault(description, 1, journal -> "")));
  }

  /** Removes and returns the faults that had to hit and have not, so each is reported once. */
  public List<ArmedFault> takeMissed() {
    List<ArmedFault> missed = faults.stream().filter(ArmedFault::isOwedAHit).toList();
    faults.removeAll(missed);
    missed.forEach(ArmedFault::remove);
    return missed;
  }

  /** Whether a fault keeps clients from finishing until the test ends it. */
  public boolean holdsClientsUp() {
    return faults.stream().anyMatch(ArmedFault::needsTheTestToEnd);
  }

  /** The latest faults, whether or not they have ended. */
  public List<Made> made() {
    return List.copyOf(made);
  }

  public void removeAll() {
    made.clear();
    redelivery.forgetEvictions();
    // All end before any lets go, or a request that one releases could hit the next.
    List<ArmedFault> all = List.copyOf(faults);
    all.forEach(ArmedFault::withdraw);
    all.forEach(ArmedFault::release);
    faults.removeIf(ArmedFault::isFinished);
  }

  private ArmedFault add(
      String description, Selector selector, Moment moment, Effect effect, int limit) {
    return add(description, selector, Choice.ALL, moment, effect, limit);
  }

  private ArmedFault add(
      String description,
      Selector selector,
      Choice choice,
      Moment moment,
      Effect effect,
      int limit) {
    ArmedFault fault =
        keep(
            new ArmedFault(
                description, limit, journal -> SimilarRequests.describe(selector, journal)));
    stage.add(
        new Rule(
            selector,
            moment,
            choice.start(domain.time(), seed + rulesMade++, fault),
            effect,
            fault));
    return fault;
  }

  private static void cutOffWhileInForce(Peer peer, ArmedFault fault) {
    peer.setCutOff(fault.isInForce());
    if (fault.isInForce()) {
      fault.holds(() -> cutOffWhileInForce(peer, fault));
    }
  }

  private static Selector commitsOf(String groupId) {
    return Selector.of(
            EnumSet.of(
                Api.OFFSET_COMMIT, Api.TXN_OFFSET_COMMIT, Api.SHARE_FETCH, Api.SHARE_ACKNOWLEDGE))
        .withGroup(groupId);
  }

  private ArmedFault keep(ArmedFault fault) {
    faults.removeIf(ArmedFault::isFinished);
    faults.add(fault);
    made.add(new Made(fault, domain.time().now()));
    if (made.size() > MOST_REMEMBERED) {
      made.remove();
    }
    return fault;
  }
}
