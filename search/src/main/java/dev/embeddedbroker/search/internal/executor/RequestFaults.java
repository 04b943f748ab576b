package dev.embeddedbroker.search.internal.executor;

import dev.embeddedbroker.Api;
import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.Fault;
import dev.embeddedbroker.internal.hooks.Action;
import dev.embeddedbroker.internal.hooks.Exchange;
import dev.embeddedbroker.internal.hooks.Instance;
import dev.embeddedbroker.search.internal.schedule.StepKind;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.IntSupplier;
import java.util.function.Predicate;

/** The scripts of faults that strike a request, the network or the cluster. */
final class RequestFaults {
  // Lets the requests behind it pile up, as a slow answer does.
  private static final long SLOW_ERROR_MILLIS = 30;
  // A client backs off for up to a second before it connects again, and again before it asks.
  private static final long BACK_OFF_MILLIS = 2500;
  private static final int QUICK_REFUSALS = 20;
  private static final long SLOW_REFUSAL_MILLIS = 1000;
  // Not past a delivery's time-out: Streams then loses records by a bug of its own.
  private static final long PAST_A_STREAMS_COMMIT_MILLIS = 35_000;
  private static final long GIVES_UP_MILLIS = 10_000;
  // A client asks for news of a topic this often.
  private static final long METADATA_AGE_MILLIS = 300_000;
  private static final int SERVICE_UNAVAILABLE = 503;

  private final RunState run;
  private final Scripts scripts;
  private final Target target;
  private final Activity activity;
  private final long millis;

  /** On the broker's thread. */
  RequestFaults(RunState run, Target target) {
    this.run = run;
    this.scripts = run.scripts;
    this.target = target;
    this.activity = run.recorder.of(target.instance());
    this.millis = target.strike().seconds() * 1000L;
  }

  void disconnect() {
    scripts.run(target.requireExchange()::hangUp);
  }

  void error() {
    scripts.pause(SLOW_ERROR_MILLIS);
    scripts.run(() -> target.requireExchange().refuse(ErrorCode.valueOf(target.strike().detail())));
  }

  void lateLeader() {
    scripts.pause(SLOW_ERROR_MILLIS);
    scripts.run(() -> target.requireExchange().refuseAlone(ErrorCode.NOT_LEADER_OR_FOLLOWER));
  }

  void fail() {
    scripts.run(target.fail());
  }

  void outage() {
    scripts.run(
        () -> {
          run.outages++;
          Exchange exchange = target.exchange();
          (exchange == null ? target.goOn() : (Runnable) exchange::hangUp).run();
          run.controls().dropConnections();
        });
    scripts.pause(millis);
    boolean reads = scripts.call(() -> --run.outages >= 0 && activity.fetches > 0);
    IntSupplier signs = () -> reads ? activity.fetches : activity.requests;
    int before = scripts.call(signs::getAsInt);
    scripts.until(() -> signs.getAsInt() > before, BACK_OFF_MILLIS);
  }

  /** An outage would evict the consumers too, and so make up for what the producers lose. */
  void cutOff() {
    Set<String> others = scripts.call(() -> new HashSet<>(activity.clientIds));
    Predicate<Exchange> filter =
        exchange -> {
          boolean isCutOff =
              exchange.instance() == target.instance()
                  && (exchange.api() == Api.PRODUCE
                      || (others.contains(exchange.clientId())
                          && !activity.consumerIds.contains(exchange.clientId())));
          if (isCutOff) {
            exchange.hangUp();
          }
          return isCutOff;
        };
    run.filters.add(filter);
    scripts.run(
        () -> {
          if (target.exchange() == null || !filter.test(target.requireExchange())) {
            target.goOn().run();
          }
        });
    scripts.pause(millis);
    run.filters.remove(filter);
    scripts.pause(BACK_OFF_MILLIS);
  }

  /** A request whose client has hung up meanwhile is lost with its connection. */
  void stall() {
    scripts.pause(millis);
    scripts.run(
        () -> {
          Exchange exchange = target.exchange();
          if (exchange == null || !exchange.hasEnded()) {
            target.goOn().run();
          }
        });
  }

  /** It comes after its own retry, and after the first write that follows that. */
  void late() {
    int writes = scripts.call(() -> activity.writes) + (target.kind() == StepKind.WRITE ? 1 : 0);
    scripts.run(target.requireExchange()::hangUp);
    scripts.until(() -> activity.writes > writes, BACK_OFF_MILLIS);
    scripts.run(target.goOn());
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
    AtomicInteger refusals = new AtomicInteger();
    Predicate<Exchange> filter =
        exchange -> {
          boolean refused =
              exchange.actions().stream()
                  .anyMatch(each -> each.kind() == Action.Kind.WRITE && each.name().equals(topic));
          if (refused) {
            // A slow answer lets time pass for an application that tries again at once.
            long delay = refusals.incrementAndGet() > QUICK_REFUSALS ? SLOW_REFUSAL_MILLIS : 0;
            run.controls().schedule(exchange, delay, () -> exchange.refuse(error));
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

  void registryOutage() {
    Fault outage = run.broker.schemaRegistry().failWith(SERVICE_UNAVAILABLE).optional();
    try {
      scripts.run(target.goOn());
      scripts.pause(millis);
    } finally {
      outage.remove();
    }
  }

  void addPartition() {
    int news = scripts.call(() -> activity.newsOfRebalances);
    scripts.run(
        () -> {
          run.controls().addPartition(target.requireAction().name());
          target.goOn().run();
        });
    if (target.kind() == StepKind.READ) {
      scripts.until(() -> activity.newsOfRebalances > news, METADATA_AGE_MILLIS + BACK_OFF_MILLIS);
    }
  }

  void moveLeader() {
    scripts.run(
        () -> {
          target.requireExchange().moveLeader(target.requireAction());
          target.goOn().run();
        });
  }

  void crashLeader() {
    scripts.run(() -> target.requireExchange().proceedAndCrashLeader(target.requireAction()));
  }
}
