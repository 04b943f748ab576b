package dev.embeddedbroker.search.internal.executor;

import dev.embeddedbroker.internal.hooks.Action;
import dev.embeddedbroker.internal.hooks.Controls;
import dev.embeddedbroker.internal.hooks.Exchange;
import dev.embeddedbroker.internal.hooks.Instance;
import dev.embeddedbroker.search.internal.schedule.StepKind;
import dev.embeddedbroker.search.internal.schedule.Strike;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A step that a fault has stopped. Its parts are for the broker's thread.
 *
 * @param exchange null for a step outside Kafka
 * @param action null unless the step is a read, write, commit, join or end of a transaction
 * @param goOn lets the step take effect, or lets its answer through
 * @param fail makes a step outside Kafka fail
 */
record Target(
    Strike strike,
    @Nullable Instance instance,
    @Nullable Exchange exchange,
    @Nullable Action action,
    Runnable goOn,
    Runnable fail) {

  StepKind kind() {
    return strike.step().kind();
  }

  Instance requireInstance() {
    return Objects.requireNonNull(instance);
  }

  Exchange requireExchange() {
    return Objects.requireNonNull(exchange);
  }

  Action requireAction() {
    return Objects.requireNonNull(action);
  }

  /** The instance's groups that the step concerns. */
  List<Controls.GroupView> groups(Controls controls) {
    return controls.groupsOf(instance).stream()
        .filter(group -> !isOfAGroup() || group.id().equals(requireAction().name()))
        .toList();
  }

  boolean isASend() {
    return kind() == StepKind.SEND;
  }

  boolean isOfAGroup() {
    return kind() == StepKind.COMMIT || kind() == StepKind.JOIN;
  }
}
