package dev.embeddedbroker.search.internal.executor;

import dev.embeddedbroker.Api;
import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.Fault;
import dev.embeddedbroker.internal.hooks.Exchange;
import dev.embeddedbroker.search.internal.schedule.StepKind;
import java.util.HashSet;
import java.util.Set;
import java.util.function.IntSupplier;
import java.util.function.Predicate;

/** The scripts of faults that strike a request, the network or the cluster. */
final class RequestFaults {
  // Lets the requests behind it pile up, as a slow answer does.
  private static final long SLOW_ERROR_MILLIS = 30;
  // A client backs off for up to a second before it connects again, and again before it asks.
  static final long BACK_OFF_MILLIS = 2500;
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
