package dev.embeddedbroker.internal.handle;

import dev.embeddedbroker.Api;
import dev.embeddedbroker.Fault;
import dev.embeddedbroker.FaultRule;
import dev.embeddedbroker.Faults;
import dev.embeddedbroker.internal.fault.Choice;
import dev.embeddedbroker.internal.fault.Moment;
import dev.embeddedbroker.internal.fault.Selector;
import dev.embeddedbroker.internal.loop.Loop;
import java.time.Duration;
import java.util.EnumSet;
import java.util.Objects;
import java.util.Set;

/** The embedded {@link Faults}. */
public final class FaultsHandle implements Faults {
  private final Loop loop;
  private final Verification verification;

  public FaultsHandle(Loop loop, Verification verification) {
    this.loop = loop;
    this.verification = verification;
  }

  @Override
  public Fault failNextCommit(String groupId) {
    Objects.requireNonNull(groupId, "The id of a group");
    return verification.arm(board -> board.failNextCommit(groupId));
  }

  @Override
  public Fault cutOff(String clientId) {
    Objects.requireNonNull(clientId, "The id of a client");
    return verification.arm(board -> board.cutOff(clientId));
  }

  @Override
  public Fault staleMetadata(Duration duration) {
    if (duration.isNegative()) {
      throw new IllegalArgumentException("Metadata cannot be stale for " + duration);
    }
    return verification.arm(board -> board.staleMetadata(duration));
  }

  @Override
  public FaultRule on(Api api, Api... more) {
    Set<Api> apis = EnumSet.of(Objects.requireNonNull(api, "The API of a rule"), more);
    for (Api each : apis) {
      if (loop.call(parts -> parts.apis.find(each.key()) == null)) {
        throw new IllegalArgumentException(
            "This broker does not serve " + each + ", so no client sends it");
      }
    }
    return verification.begun(
        new RuleBuilder(loop, verification, Selector.of(apis), Choice.ALL, Moment.ARRIVAL, 1));
  }

  @Override
  public FaultRule onAnyRequest() {
    return verification.begun(
        new RuleBuilder(loop, verification, Selector.of(Set.of()), Choice.ALL, Moment.ARRIVAL, 1));
  }
}
