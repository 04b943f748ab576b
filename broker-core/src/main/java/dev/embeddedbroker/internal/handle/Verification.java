package dev.embeddedbroker.internal.handle;

import dev.embeddedbroker.Fault;
import dev.embeddedbroker.FaultRule;
import dev.embeddedbroker.internal.fault.ArmedFault;
import dev.embeddedbroker.internal.fault.FaultBoard;
import dev.embeddedbroker.internal.hooks.RegistryHost;
import dev.embeddedbroker.internal.hooks.WaitHook;
import dev.embeddedbroker.internal.loop.Assembly;
import dev.embeddedbroker.internal.loop.Loop;
import dev.embeddedbroker.internal.shared.text.Words;
import dev.embeddedbroker.internal.shared.time.SimulatedTime;
import dev.embeddedbroker.internal.shared.wait.Backlog;
import dev.embeddedbroker.internal.shared.wait.EndChecks;
import dev.embeddedbroker.internal.shared.wait.Idle;
import dev.embeddedbroker.internal.shared.wait.Observation;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What a test owes by its end: that its rules are in force and hit, and that some records never
 * come.
 */
public final class Verification {
  public final Idle idle;
  public final EndChecks checks;
  private final Loop loop;
  private final @Nullable Observation observation;
  // By identity: two equal rules are two rules.
  private final Set<FaultRule> unfinishedRules =
      Collections.synchronizedSet(Collections.newSetFromMap(new IdentityHashMap<>()));
  private volatile boolean anyFault;

  private final @Nullable RegistryHost registry;

  public Verification(Loop loop, @Nullable RegistryHost registry) {
    this.registry = registry;
    this.loop = loop;
    this.idle = new Idle(new Clients(), loop.defaultTimeout());
    this.checks = new EndChecks(idle);
    this.observation =
        SimulatedTime.IS_ON
            ? new Observation(() -> loop.call(parts -> parts.work.effects()))
            : null;
    if (observation != null) {
      idle.observeWith(observation);
    }
  }

  Fault arm(Function<FaultBoard, ArmedFault> make) {
    anyFault = true;
    return loop.call(
        parts -> {
          ArmedFault fault = make.apply(parts.faults);
          loop.changed();
          return new FaultHandle(loop, fault);
        });
  }

  FaultRule begun(FaultRule rule) {
    unfinishedRules.add(rule);
    return rule;
  }

  void continued(FaultRule rule) {
    unfinishedRules.remove(rule);
  }

  /** A bug comes first: it may be why a check failed. */
  public void verify(List<String> otherFailures) {
    try {
      List<String> failures = new ArrayList<>(otherFailures);
      failures.addAll(takeFailures());
      if (!failures.isEmpty()) {
        throw new AssertionError(Words.message(String.join("\n", failures)));
      }
    } finally {
      loop.throwKeptBug();
    }
  }

  private List<String> takeFailures() {
    List<String> failures = new ArrayList<>();
    for (FaultRule rule : unfinishedRules.toArray(new FaultRule[0])) {
      unfinishedRules.remove(rule);
      failures.add(
          "<"
              + rule
              + "> was never put in force. End it with failWith, delay, hold, disconnect, neverAnswer or corruptBatch.");
    }
    if (registry != null) {
      failures.addAll(registry.takeMissedFaults());
    }
    if (anyFault || !checks.isEmpty()) {
      // A producer with acks=0 may have closed with its records still in the socket.
      loop.readPendingInput();
    }
    List<String> broken = checks.verify();
    if (anyFault) {
      failures.addAll(loop.call(this::takeMissed));
    }
    failures.addAll(broken);
    return failures;
  }

  private List<String> takeMissed(Assembly parts) {
    List<String> failures = new ArrayList<>();
    for (ArmedFault fault : parts.faults.takeMissed()) {
      if (fault.breakage() != null) {
        failures.add("The test of the fault <" + fault + "> threw " + fault.breakage());
        continue;
      }
      if (fault.inVain() != null) {
        failures.add(
            "The fault <"
                + fault
                + "> "
                + fault.inVain()
                + " To test that loss, call optional() on the fault.");
        continue;
      }
      failures.add(
          "The fault <"
              + fault
              + "> never hit, so the test did not go through it. "
              + fault.seenInstead(parts.journal.requests())
              + " If it need not hit, call optional() on it.");
    }
    loop.changed();
    return failures;
  }

  private final class Clients implements Idle.Source {
    @Override
    public Backlog look() {
      if (observation != null) {
        observation.settle();
      }
      return loop.call(Assembly::backlog);
    }

    @Override
    public void pause() {
      if (observation == null) {
        loop.pause();
      } else {
        // Time is free here, and a look after every request is not.
        loop.pauseWhateverHappens();
      }
    }

    @Override
    public WaitHook waits() {
      return loop.waits;
    }

    @Override
    public long firstLaterThread() {
      return loop.threadId() + 1;
    }

    @Override
    public String whyBehind(String groupId) {
      return loop.call(parts -> parts.reporter().whyBehind(groupId));
    }
  }
}
