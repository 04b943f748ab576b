package dev.embeddedbroker.internal.trial;

import dev.embeddedbroker.Api;
import dev.embeddedbroker.internal.api.ApiTable;
import dev.embeddedbroker.internal.api.Call;
import dev.embeddedbroker.internal.api.Domain;
import dev.embeddedbroker.internal.api.Reply;
import dev.embeddedbroker.internal.api.Stage;
import dev.embeddedbroker.internal.fault.FaultBoard;
import dev.embeddedbroker.internal.fault.RivalMember;
import dev.embeddedbroker.internal.group.GroupState;
import dev.embeddedbroker.internal.protocol.Peer;
import dev.embeddedbroker.internal.schedule.Sighting;
import dev.embeddedbroker.internal.schedule.Strike;
import dev.embeddedbroker.internal.schedule.TrialPlan;
import dev.embeddedbroker.internal.schedule.TrialResult;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.apache.kafka.common.message.FetchRequestData;
import org.apache.kafka.common.protocol.ApiMessage;
import org.jspecify.annotations.Nullable;

/**
 * The broker's side of one run of a fault search: it watches the application's steps, and strikes.
 */
public final class Trial implements Stage {
  private static final long TICK_MILLIS = 5;

  // A consumer's next empty fetch shows that it has come back to poll.
  private static final int LONGEST_FETCH_MILLIS = 25;

  // Time for a consumer to take fetched records in hand before it hears of a rebalance.
  private static final long HEAD_START_MILLIS = 20;

  private final TrialPlan plan;
  private final Parts parts;
  private final Stage next;
  private final Steps steps;
  private final Map<Object, Conduct> conducts = new HashMap<>();
  private final Set<Peer> applicationPeers = new HashSet<>();
  private final List<Script> scripts = new ArrayList<>();
  private final List<Runnable> beforeHeartbeat = new ArrayList<>();
  private int struck;
  private int outages;
  private long activeAt;
  private String spoiled = "";
  private boolean ended;
  private boolean instancesOnly;

  /**
   * What a trial works with.
   *
   * @param hasSettled whether no running group has records left that it has not polled past
   * @param test the thread that runs the test
   */
  public record Parts(
      Domain domain,
      ApiTable apis,
      FaultBoard faults,
      Instances instances,
      BooleanSupplier hasSettled,
      Set<String> testClientIds,
      Thread test) {}

  public Trial(TrialPlan plan, Parts parts, Stage next) {
    this.plan = plan;
    this.parts = parts;
    this.next = next;
    this.instancesOnly = plan.instancesOnly();
    this.steps = new Steps(parts.domain.cluster(), parts.faults.redelivery());
    this.activeAt = now();
  }

  @Override
  public Reply<?> serve(Call<?, ?> call) {
    Peer peer = call.caller().peer();
    Instance instance = parts.instances.of(peer);
    if (instance == null
        && (instancesOnly || parts.testClientIds.contains(call.caller().clientId()))) {
      return next.serve(call);
    }
    if (outages > 0) {
      return Reply.hangUp();
    }
    if (applicationPeers.add(peer)) {
      peer.whenClosed(() -> applicationPeers.remove(peer));
    }
    if (instance != null && !instancesOnly) {
      instancesOnly = true;
      steps.written.clear();
      steps.countAnew();
    }
    Conduct conduct = conductOf(instance);
    conduct.arrived(call, now());
    if (call.request() instanceof FetchRequestData fetch) {
      fetch.setMaxWaitMs(Math.min(fetch.maxWaitMs(), LONGEST_FETCH_MILLIS));
    }
    if (call.api() == Api.TXN_OFFSET_COMMIT && !plan.schedule().isClean()) {
      // The last chance, if a fault is to abort this transaction.
      conduct
          .groups(parts.domain.groups())
          .forEach(parts.faults.redelivery()::commitStartingPoints);
    }
    Reply<ApiMessage> reply = Reply.parked();
    List<Sighting> asked =
        takesSteps(instance) ? steps.ofRequest(call, () -> traitsOf(instance)) : List.of();
    conduct.stepped(asked, now());
    Runnable work = () -> work(call, reply, instance, asked);
    if (Conduct.isHeartbeat(call.api()) && !beforeHeartbeat.isEmpty()) {
      List.copyOf(beforeHeartbeat).forEach(Runnable::run);
      beforeHeartbeat.clear();
      run(new Script(now()).pause(HEAD_START_MILLIS).then(work));
    } else if (!strike(asked, false, call, reply, work, instance)) {
      work.run();
    }
    return reply;
  }

  public int struck() {
    return struck;
  }

  public boolean isHealing() {
    return !scripts.isEmpty();
  }

  /** How long ago the application last took a step, or a fault healed. */
  public long silenceMillis() {
    return now()
        - conducts.values().stream().mapToLong(each -> each.steppedAt).reduce(activeAt, Math::max);
  }

  /** Whether one of the application's groups waits for a member to hear of a rebalance. */
  public boolean isRebalancing() {
    return conducts.values().stream()
        .flatMap(each -> each.groups(parts.domain.groups()).stream())
        .anyMatch(group -> !group.isStable());
  }

  /** Heals what is left. */
  public TrialResult end(Optional<Throwable> failure, long longestSilenceMillis, boolean cutShort) {
    ended = true;
    parts.domain.time().cancel(this);
    List.copyOf(scripts).forEach(Script::finishNow);
    scripts.clear();
    failure.ifPresent(thrown -> spoilIfDeadAreCalled(thrown.getStackTrace()));
    return new TrialResult(
        struck,
        List.copyOf(steps.sightings),
        Set.copyOf(steps.written),
        longestSilenceMillis,
        cutShort,
        spoiled);
  }

  Parts parts() {
    return parts;
  }

  /** How long a fault waits for the application to get over it. */
  long recoveryMillis() {
    return plan.isPatient() ? 15_000 : 5000;
  }

  long now() {
    return parts.domain.time().real().elapsedMillis();
  }

  Conduct conductOf(@Nullable Instance instance) {
    return conducts.computeIfAbsent(instance == null ? this : instance, same -> new Conduct());
  }

  boolean isConnected(@Nullable Instance instance) {
    return applicationPeers.stream().anyMatch(peer -> parts.instances.of(peer) == instance);
  }

  void beforeNextHeartbeat(Runnable action) {
    beforeHeartbeat.add(action);
  }

  void beginOutage() {
    outages++;
    parts.instances.disconnect(Set.copyOf(applicationPeers)::contains);
  }

  void endOutage() {
    outages--;
  }

  void spoil(String reason) {
    spoiled = spoiled.isEmpty() ? reason : spoiled;
  }

  /** A test that keeps a reference to an instance cannot work with its successor. */
  void spoilIfDeadAreCalled(StackTraceElement[] stack) {
    for (Object key : conducts.keySet()) {
      if (key instanceof Instance instance
          && !instance.isRunning()
          && instance.owner().isCalledIn(stack)) {
        spoil("the test calls the first instance itself");
        parts.instances.refuse(instance);
      }
    }
  }

  private void work(
      Call<?, ?> call, Reply<?> reply, @Nullable Instance instance, List<Sighting> asked) {

    Reply<?> work = next.serve(call);
    if (reply.isSettled()) {
      work.abandon();
    }
    reply.onAbandon(work::abandon).onQueued(work::queued);
    work.whenSettled(
        outcome -> {
          Conduct conduct = conductOf(instance);
          conduct.answered(outcome);
          List<Sighting> done = asked;
          if (call.api() == Api.FETCH && takesSteps(instance)) {
            done = steps.ofResponse(call, outcome, () -> traitsOf(instance));
            conduct.stepped(done, now());
          }
          if (!strike(done, true, call, reply, () -> reply.settle(outcome), instance)) {
            reply.settle(outcome);
          }
        });
  }

  private boolean strike(
      List<Sighting> seen,
      boolean after,
      Call<?, ?> call,
      Reply<?> reply,
      Runnable goOn,
      @Nullable Instance instance) {
    List<Strike> strikes = plan.schedule().strikes();
    if (ended || struck == strikes.size()) {
      return false;
    }
    Strike strike = strikes.get(struck);
    // A step that was counted before the last strike is no longer among the sightings.
    if (strike.after() != after
        || seen.stream()
            .noneMatch(
                each ->
                    each.covers(strike.step())
                        && (struck == 0
                            || steps.sightings.stream().anyMatch(kept -> kept == each)))) {
      return false;
    }
    Optional<Script> script =
        new Strikes(this, new Hit(strike, call, reply, goOn, instance, conductOf(instance)))
            .script();
    if (script.isPresent()) {
      struck++;
      steps.countAnew();
      parts.faults.note(call, strike.toString());
      // A parked answer comes in the middle of other work, which a fault must not upset.
      run(script.get());
    }
    return script.isPresent();
  }

  private void run(Script script) {
    scripts.add(script);
    parts.domain.time().scheduleInRealTime(this, 0, this::tick);
  }

  private void tick() {
    for (Script script : List.copyOf(scripts)) {
      if (script.advance(now())) {
        scripts.remove(script);
      }
    }
    activeAt = now();
    if (!scripts.isEmpty()) {
      parts.domain.time().scheduleInRealTime(this, TICK_MILLIS, this::tick);
    }
  }

  private static boolean takesSteps(@Nullable Instance instance) {
    return instance == null || instance.takesSteps();
  }

  private Set<Sighting.Trait> traitsOf(@Nullable Instance instance) {
    Set<Sighting.Trait> traits = EnumSet.noneOf(Sighting.Trait.class);
    if (instance != null) {
      traits.add(Sighting.Trait.OF_AN_INSTANCE);
    }
    for (GroupState group : conductOf(instance).groups(parts.domain.groups())) {
      traits.add(Sighting.Trait.IN_A_GROUP);
      if (RivalMember.fits(group)) {
        traits.add(Sighting.Trait.OPEN_TO_RIVALS);
      }
    }
    return traits;
  }
}
