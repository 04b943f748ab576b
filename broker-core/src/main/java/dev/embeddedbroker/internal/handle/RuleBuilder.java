package dev.embeddedbroker.internal.handle;

import dev.embeddedbroker.Api;
import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.Fault;
import dev.embeddedbroker.FaultRule;
import dev.embeddedbroker.RecordedRequest;
import dev.embeddedbroker.internal.fault.ArmedFault;
import dev.embeddedbroker.internal.fault.CarriedErrors;
import dev.embeddedbroker.internal.fault.Choice;
import dev.embeddedbroker.internal.fault.Effect;
import dev.embeddedbroker.internal.fault.Moment;
import dev.embeddedbroker.internal.fault.Selector;
import dev.embeddedbroker.internal.loop.Loop;
import java.time.Duration;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The embedded {@link FaultRule}. */
record RuleBuilder(
    Loop loop,
    Verification verification,
    Selector selector,
    Choice choice,
    Moment moment,
    int limit)
    implements FaultRule {

  @Override
  public FaultRule topic(String name) {
    verification.continued(this);
    requireUnset(selector.topic(), "topic or partition");
    return with(selector.withTopic(Objects.requireNonNull(name, "The name of a topic"), null));
  }

  @Override
  public FaultRule partition(String topic, int partition) {
    verification.continued(this);
    requireUnset(selector.topic(), "topic or partition");
    if (partition < 0) {
      throw new IllegalArgumentException("There is no partition " + partition);
    }
    return with(
        selector.withTopic(Objects.requireNonNull(topic, "The name of a topic"), partition));
  }

  @Override
  public FaultRule group(String id) {
    verification.continued(this);
    requireUnset(selector.group(), "group");
    return with(selector.withGroup(Objects.requireNonNull(id, "The id of a group")));
  }

  @Override
  public FaultRule transactionalId(String id) {
    verification.continued(this);
    requireUnset(selector.transactionalId(), "transactional id");
    return with(selector.withTransactionalId(Objects.requireNonNull(id, "A transactional id")));
  }

  @Override
  public FaultRule clientId(String id) {
    verification.continued(this);
    requireUnset(selector.clientId(), "client id");
    return with(selector.withClientId(Objects.requireNonNull(id, "The id of a client")));
  }

  @Override
  public FaultRule node(int id) {
    verification.continued(this);
    requireUnset(selector.node(), "node");
    if (loop.call(parts -> parts.domain.cluster().node(id) == null)) {
      throw new IllegalArgumentException("There is no node " + id + ". Their ids count from 0");
    }
    return with(selector.withNode(id));
  }

  @Override
  public FaultRule when(Predicate<? super RecordedRequest> test) {
    verification.continued(this);
    requireUnset(choice.test() == null ? null : "one already", "test");
    return with(
        new Choice(
            Objects.requireNonNull(test, "The test for a request"),
            choice.skipped(),
            choice.probability()));
  }

  @Override
  public FaultRule skip(int count) {
    verification.continued(this);
    if (count < 0) {
      throw new IllegalArgumentException("A rule cannot skip " + count + " requests");
    }
    return with(new Choice(choice.test(), count, choice.probability()));
  }

  @Override
  public FaultRule withProbability(double probability) {
    verification.continued(this);
    if (!(probability > 0 && probability <= 1)) {
      throw new IllegalArgumentException(
          "A probability is above 0 and at most 1, not " + probability);
    }
    return with(new Choice(choice.test(), choice.skipped(), probability));
  }

  @Override
  public FaultRule times(int count) {
    verification.continued(this);
    if (count < 1) {
      throw new IllegalArgumentException("A fault cannot hit " + count + " times");
    }
    return verification.begun(new RuleBuilder(loop, verification, selector, choice, moment, count));
  }

  @Override
  public FaultRule untilRemoved() {
    verification.continued(this);
    return verification.begun(
        new RuleBuilder(loop, verification, selector, choice, moment, ArmedFault.UNTIL_REMOVED));
  }

  @Override
  public FaultRule afterDoingTheWork() {
    verification.continued(this);
    return verification.begun(
        new RuleBuilder(loop, verification, selector, choice, Moment.SUCCESS, limit));
  }

  @Override
  public Fault failWith(ErrorCode error) {
    verification.continued(this);
    CarriedErrors.require(selector.apis(), Objects.requireNonNull(error, "The error of a fault"));
    return arm(moment, Effect.failure(error));
  }

  @Override
  public Fault delay(Duration duration) {
    verification.continued(this);
    if (duration.isNegative()) {
      throw new IllegalArgumentException("A request cannot be delayed by " + duration);
    }
    return arm(moment, Effect.delay(duration));
  }

  @Override
  public Fault hold() {
    verification.continued(this);
    return arm(moment, Effect.hold());
  }

  @Override
  public Fault disconnect() {
    verification.continued(this);
    return arm(moment, Effect.disconnect());
  }

  @Override
  public Fault neverAnswer() {
    verification.continued(this);
    return arm(moment, Effect.silence());
  }

  @Override
  public Fault corruptBatch() {
    verification.continued(this);
    if (selector.apis().isEmpty()
        || !Set.of(Api.FETCH, Api.SHARE_FETCH).containsAll(selector.apis())) {
      throw new IllegalArgumentException(
          "Only a fetched batch can be corrupted: start the rule with on(Api.FETCH) or on(Api.SHARE_FETCH)");
    }
    return arm(Moment.RESPONSE, Effect.corruption());
  }

  @Override
  public String toString() {
    return "Rule for " + selector;
  }

  private FaultRule with(Selector narrower) {
    return verification.begun(new RuleBuilder(loop, verification, narrower, choice, moment, limit));
  }

  private FaultRule with(Choice narrower) {
    return verification.begun(
        new RuleBuilder(loop, verification, selector, narrower, moment, limit));
  }

  private Fault arm(Moment when, Effect effect) {
    return verification.arm(board -> board.add(selector, choice, when, effect, limit));
  }

  private static void requireUnset(@Nullable Object chosen, String what) {
    if (chosen != null) {
      throw new IllegalStateException(
          "A rule selects one "
              + what
              + ", and this one has \""
              + chosen
              + "\". Make a rule for each");
    }
  }
}
