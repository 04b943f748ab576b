package dev.embeddedbroker.internal.runtime;

import dev.embeddedbroker.Fault;
import dev.embeddedbroker.StoredRecord;
import dev.embeddedbroker.Topic;
import dev.embeddedbroker.internal.fault.ArmedFault;
import dev.embeddedbroker.internal.fault.FaultBoard;
import dev.embeddedbroker.internal.wait.EndChecks;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;

/** What a test has promised by its end: that its faults hit, and that some records never come. */
final class Obligations {
  private final Loop loop;
  private final EndChecks checks = new EndChecks();
  private volatile boolean anyFault;

  Obligations(Loop loop) {
    this.loop = loop;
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

  void neverReceives(Topic topic, Predicate<? super StoredRecord> unwanted) {
    checks.neverReceives(topic, unwanted);
  }

  /** A bug comes first: it may be why a check failed. */
  void verify() {
    try {
      verifyPromises();
    } finally {
      loop.throwKeptBug();
    }
  }

  private void verifyPromises() {
    if (!anyFault && checks.isEmpty()) {
      return;
    }
    // A producer with acks=0 may have closed with its records still in the socket.
    ClockHandle.awaitPendingInput(loop);
    checks.verify(loop.call(this::takeMissed));
  }

  private List<String> takeMissed(Assembly parts) {
    List<String> failures = new ArrayList<>();
    for (ArmedFault fault : parts.faults.takeMissed()) {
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
}
