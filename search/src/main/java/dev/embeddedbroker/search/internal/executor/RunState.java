package dev.embeddedbroker.search.internal.executor;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.internal.hooks.Controls;
import dev.embeddedbroker.internal.hooks.Exchange;
import dev.embeddedbroker.internal.hooks.Hooks;
import dev.embeddedbroker.internal.hooks.Instance;
import dev.embeddedbroker.search.internal.trace.Failure;
import dev.embeddedbroker.search.internal.trace.RunRequest;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What the parts of one run share. */
final class RunState {
  // In real time, a client that is slower than this is waited for by the test's own time-out.
  private static final long RECOVERY_MILLIS = 15_000;
  // Longer than the default session, transaction and blocking call.
  private static final long SKIPPED_RECOVERY_MILLIS = 70_000;

  // A commit can overtake the records that were sent before it.
  private static final long QUIET_MILLIS = 50;
  // For an application that never stops writing.
  private static final int MOST_QUIET_TURNS = 30;

  private static final int SLOW_START_SECONDS = 20;
  private static final int LEAST_SPEED_UP = 10;

  final RunRequest request;
  final Broker broker;
  final Hooks hooks;
  final Recorder recorder;
  final Scripts scripts;
  final Thread test = Thread.currentThread();

  /** Each sees a request before it takes effect, and says whether it has taken it over. */
  final List<Predicate<Exchange>> filters = new CopyOnWriteArrayList<>();

  final boolean hasRegistry;
  int outages;

  /** Whether a fault has struck after which Kafka's clients may give up for good. */
  volatile boolean mayBeFatal;

  volatile @Nullable Failure failure;
  volatile String impossible = "";

  RunState(RunRequest request, Broker broker, Hooks hooks) {
    this.request = request;
    this.broker = broker;
    this.hooks = hooks;
    this.recorder = new Recorder(hooks);
    this.scripts = new Scripts(hooks);
    this.hasRegistry = broker.clientConfig().containsKey("schema.registry.url");
  }

  Controls controls() {
    return hooks.controls();
  }

  /** How long the application is given to get over a fault. */
  long recoveryMillis() {
    return hooks.skipsTime() ? SKIPPED_RECOVERY_MILLIS : RECOVERY_MILLIS;
  }

  /** Returns whether the application came to rest within the limit. */
  boolean awaitRest(Duration limit) {
    for (int turn = 0; turn < MOST_QUIET_TURNS && hooks.awaitRest(limit); turn++) {
      int changes = recorder.changes();
      if (hooks.skipsTime() || !scripts.until(() -> recorder.changes() != changes, QUIET_MILLIS)) {
        return true;
      }
    }
    return false;
  }

  /** Whether the application may wait for a time that it has stored, and that is cheap to reach. */
  boolean mayWaitUnseen() {
    return hooks.skipsTime() && recorder.hasStepsOutsideKafka();
  }

  /** Lets that much time pass, but gives up where it turns out not to be skipped. */
  void skip(int seconds) {
    skipUntil(() -> false, seconds);
  }

  /** Tests the condition once a second. */
  void skipUntil(BooleanSupplier condition, int seconds) {
    long began = hooks.realNanos();
    for (int passed = 0; passed < seconds && !scripts.isHurried(); passed++) {
      long realSeconds = TimeUnit.NANOSECONDS.toSeconds(hooks.realNanos() - began);
      if (realSeconds > SLOW_START_SECONDS + passed / LEAST_SPEED_UP || condition.getAsBoolean()) {
        return;
      }
      scripts.pause(1000);
    }
  }

  /** Whether the instance is a member of each group and they are stable, or it has stopped. */
  boolean isBackIn(List<String> groupIds, @Nullable Instance instance) {
    List<String> stable =
        controls().groupsOf(instance).stream()
            .filter(Controls.GroupView::isStable)
            .map(Controls.GroupView::id)
            .toList();
    return stable.containsAll(groupIds) || !controls().isConnected(instance);
  }

  Optional<Instance> newestInstance() {
    return hooks.instances().stream().filter(Instance::isRunning).reduce((older, newer) -> newer);
  }

  List<String> groupIdsOf(@Nullable Instance instance) {
    return controls().groupsOf(instance).stream().map(Controls.GroupView::id).toList();
  }
}
