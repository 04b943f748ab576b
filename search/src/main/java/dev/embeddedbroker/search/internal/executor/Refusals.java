package dev.embeddedbroker.search.internal.executor;

import dev.embeddedbroker.Api;
import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.hooks.Action;
import dev.embeddedbroker.internal.hooks.Exchange;
import dev.embeddedbroker.internal.hooks.Instance;
import dev.embeddedbroker.search.internal.schedule.StepKind;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;

/** The scripts of faults that refuse requests until the application has to deal with it. */
final class Refusals {
  private static final int QUICK_REFUSALS = 20;
  private static final long SLOW_REFUSAL_MILLIS = 1000;
  // Not past a delivery's time-out: Streams then loses records by a bug of its own.
  private static final long PAST_A_STREAMS_COMMIT_MILLIS = 35_000;
  private static final long GIVES_UP_MILLIS = 10_000;

  private final RunState run;
  private final Scripts scripts;
  private final Target target;
  private final Activity activity;
  private final AtomicInteger refusals = new AtomicInteger();

  /** On the broker's thread. */
  Refusals(RunState run, Target target) {
    this.run = run;
    this.scripts = run.scripts;
    this.target = target;
    this.activity = run.recorder.of(target.instance());
  }

  /** A client gets over one error or one stall by itself, so its calls time out only here. */
  void unavailable() {
    Api api = target.requireExchange().api();
    Predicate<Exchange> filter =
        exchange -> {
          if (exchange.api() == api) {
            refuse(exchange, unavailabilityOf(exchange));
          }
          return exchange.api() == api;
        };
    run.filters.add(filter);
    scripts.run(target.goOn());
    scripts.pause(target.strike().seconds() * 1000L);
    run.filters.remove(filter);
    scripts.pause(RequestFaults.BACK_OFF_MILLIS);
  }

  private static ErrorCode unavailabilityOf(Exchange exchange) {
    return switch (exchange.api()) {
      case LIST_OFFSETS -> ErrorCode.NOT_LEADER_OR_FOLLOWER;
      // The coordinator loads its offsets, or the broker waits for a block of producer ids.
      case OFFSET_FETCH, INIT_PRODUCER_ID -> ErrorCode.COORDINATOR_LOAD_IN_PROGRESS;
      // The coordinator's own topic has too few replicas in sync.
      default -> ErrorCode.COORDINATOR_NOT_AVAILABLE;
    };
  }

  void tooLarge() {
    run.filters.remove(refuseWrites(ErrorCode.MESSAGE_TOO_LARGE, () -> false));
  }

  /** A fetch or a commit that is denied once is thrown at its caller, whose turn it then is. */
  void denied() {
    if (target.kind() == StepKind.WRITE) {
      run.filters.remove(refuseWrites(ErrorCode.TOPIC_AUTHORIZATION_FAILED, () -> false));
    } else {
      ErrorCode error =
          target.kind() == StepKind.COMMIT
              ? ErrorCode.GROUP_AUTHORIZATION_FAILED
              : ErrorCode.TOPIC_AUTHORIZATION_FAILED;
      scripts.run(() -> target.requireExchange().refuse(error));
    }
  }

  /** Returns whether it committed. It is then held, so that what is unwritten stays so. */
  boolean refuseWritesUntilACommit() {
    int commits = scripts.call(() -> activity.commits);
    Predicate<Exchange> filter =
        refuseWrites(ErrorCode.MESSAGE_TOO_LARGE, () -> activity.commits > commits);
    Instance instance = target.requireInstance();
    boolean committed = scripts.call(() -> activity.commits > commits && instance.isRunning());
    if (committed) {
      scripts.run(instance::hold);
    }
    run.filters.remove(filter);
    return committed;
  }

  /** Returns once the application has given up, or has had time to commit. */
  private Predicate<Exchange> refuseWrites(ErrorCode error, BooleanSupplier enough) {
    String topic = target.requireAction().name();
    Predicate<Exchange> filter =
        exchange -> {
          boolean refused =
              exchange.actions().stream()
                  .anyMatch(each -> each.kind() == Action.Kind.WRITE && each.name().equals(topic));
          if (refused) {
            refuse(exchange, error);
          }
          return refused;
        };
    run.filters.add(filter);
    scripts.run(target.goOn());
    long endsAt = scripts.call(run.recorder::now) + PAST_A_STREAMS_COMMIT_MILLIS;
    boolean keepsTrying = true;
    while (keepsTrying
        && scripts.call(() -> run.recorder.now() < endsAt && !enough.getAsBoolean())) {
      int before = refusals.get();
      keepsTrying =
          scripts.until(() -> refusals.get() > before || enough.getAsBoolean(), GIVES_UP_MILLIS);
    }
    return filter;
  }

  /** A slow answer lets time pass for an application that tries again at once. */
  private void refuse(Exchange exchange, ErrorCode error) {
    long delay = refusals.incrementAndGet() > QUICK_REFUSALS ? SLOW_REFUSAL_MILLIS : 0;
    run.controls().schedule(exchange, delay, () -> exchange.refuse(error));
  }
}
