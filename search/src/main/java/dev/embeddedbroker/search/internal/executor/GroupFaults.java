package dev.embeddedbroker.search.internal.executor;

import dev.embeddedbroker.internal.hooks.Controls;
import dev.embeddedbroker.internal.hooks.Exchange;
import dev.embeddedbroker.search.internal.schedule.StepKind;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** The scripts of faults that rebalance a group while its member has records in hand. */
final class GroupFaults {
  // Time for a consumer to take fetched records in hand before it hears of a rebalance.
  private static final long HEAD_START_MILLIS = 20;
  // A default heartbeat comes within this time. Some clients send none while they wait for a step.
  private static final long HEARTBEAT_MILLIS = 6000;
  private static final long RIVAL_JOINS_MILLIS = 50;
  private static final long RIVAL_STAYS_MILLIS = 150;

  private final RunState run;
  private final Scripts scripts;
  private final Target target;
  private final Activity activity;
  private final List<Controls.GroupView> groups;
  private final int news;
  private final int joins;

  /** On the broker's thread. */
  GroupFaults(RunState run, Target target) {
    this.run = run;
    this.scripts = run.scripts;
    this.target = target;
    this.activity = run.recorder.of(target.instance());
    this.groups = target.groups(run.controls());
    this.news = activity.newsOfRebalances;
    this.joins = activity.joins;
  }

  void evict() {
    String clientId = target.isOfAGroup() ? target.requireExchange().clientId() : null;
    scripts.run(
        () -> groups.forEach(each -> run.controls().evict(target.instance(), each.id(), clientId)));
    goOnOnceHeard();
    scripts.until(() -> activity.joins > joins || isBack(), run.recoveryMillis());
  }

  void rival() {
    String id =
        groups.stream().filter(Controls.GroupView::isOpenToRivals).findFirst().orElseThrow().id();
    Runnable leave = scripts.call(() -> run.controls().addRival(id));
    goOnOnceHeard();
    scripts.until(this::isBack, run.recoveryMillis());
    scripts.pause(RIVAL_STAYS_MILLIS);
    scripts.run(leave);
  }

  void slowRebalance() {
    List<Runnable> releases =
        scripts.call(
            () -> groups.stream().map(each -> run.controls().holdRebalance(each.id())).toList());
    goOnOnceHeard();
    scripts.pause(target.strike().seconds() * 1000L);
    scripts.run(() -> releases.forEach(Runnable::run));
  }

  /** A member hears of a rebalance only by a heartbeat, and would have finished long before. */
  private void goOnOnceHeard() {
    if (target.kind() == StepKind.READ) {
      goOnJustBeforeAHeartbeat();
      return;
    }
    if (target.kind() == StepKind.JOIN) {
      // The member is in a rebalance already, and the next is to land in it.
      scripts.pause(RIVAL_JOINS_MILLIS);
    } else if (target.kind() == StepKind.WRITE
        || target.kind().isOutsideKafka()
        || target.isASend()) {
      // A sticky assignor may leave the member all that it has, and then it is told nothing.
      scripts.until(
          () ->
              activity.newsOfRebalances > news
                  || target.groups(run.controls()).stream().anyMatch(Controls.GroupView::isStable),
          HEARTBEAT_MILLIS);
      // The broker has answered, and the client has yet to read that.
      scripts.pause(HEAD_START_MILLIS);
    }
    scripts.run(target.goOn());
  }

  private void goOnJustBeforeAHeartbeat() {
    List<Exchange> caught = new ArrayList<>();
    Predicate<Exchange> filter =
        exchange ->
            Activity.isHeartbeat(exchange)
                && exchange.instance() == target.instance()
                && caught.add(exchange);
    run.filters.add(filter);
    scripts.until(() -> !caught.isEmpty() || activity.joins > joins, HEARTBEAT_MILLIS);
    scripts.run(target.goOn());
    scripts.pause(HEAD_START_MILLIS);
    scripts.run(
        () -> {
          run.filters.remove(filter);
          caught.forEach(Exchange::proceed);
        });
  }

  private boolean isBack() {
    return run.isBackIn(groups.stream().map(Controls.GroupView::id).toList(), target.instance());
  }
}
