package dev.embeddedbroker.internal.shared.wait;

import dev.embeddedbroker.internal.shared.text.Words;
import dev.embeddedbroker.internal.shared.wait.ThreadStack.Task;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Tells what the shared pools have taken on since it was made, and have yet to finish. */
final class PoolWatch {
  /** A later timer is taken for a time-out, or for the next turn of a loop. */
  private static final Duration TIMERS_DUE_WITHIN = Duration.ofSeconds(5);

  private final OlderWork older = OlderWork.now(TIMERS_DUE_WITHIN);

  /** Known to be no work for a record, since they are older or another test's. */
  private final Set<Task> unrelated = new HashSet<>(older.tasks());

  private final Set<Task> judged = new HashSet<>();
  private boolean lookedForTests;
  private boolean testsRunBeside;
  private Object progress = "";
  private long movedAt = System.nanoTime();

  synchronized List<String> unfinished(Backlog backlog, long deliveredAt, Duration timeout) {
    long still = nanosSinceConsumersMoved(backlog, deliveredAt);
    // What may be somebody else's, and may never end, must not fail a wait.
    boolean patient = still < timeout.toNanos() / 2;
    long timersWithin = Math.min(TIMERS_DUE_WITHIN.toNanos(), timeout.toNanos() / 4) - still;
    // Work moves between threads and queues, so the threads are read before and after the queues.
    List<String> unfinished = onThreads(backlog, patient);
    if (unfinished.isEmpty()) {
      unfinished = inQueues(patient, timersWithin);
    }
    return unfinished.isEmpty() ? onThreads(backlog, patient) : unfinished;
  }

  private long nanosSinceConsumersMoved(Backlog backlog, long deliveredAt) {
    long now = System.nanoTime();
    if (!progress.equals(backlog.progress())) {
      progress = backlog.progress();
      movedAt = now - Math.min(now - movedAt, TimeUnit.MILLISECONDS.toNanos(backlog.quietMillis()));
    }
    return Math.min(now - movedAt, now - deliveredAt);
  }

  private List<String> onThreads(Backlog backlog, boolean patient) {
    List<Thread> pollers = PollingThreads.others(backlog.producers().isClient());
    List<Thread> workers = new SharedPools().threads();
    List<ThreadStack> stacks =
        ThreadStack.of(Stream.concat(workers.stream(), pollers.stream()).distinct().toList());
    List<ThreadStack> ofPools = only(workers, stacks);
    List<String> tasks =
        newTasks(ofPools).stream()
            .filter(stack -> patient || !mayBeUnrelated(stack.task()))
            .map(PoolWatch::explain)
            .toList();
    if (!tasks.isEmpty()) {
      return tasks;
    }
    if (only(pollers, stacks).stream()
        .filter(
            stack -> !stack.polls() && !stack.isOfATestFramework() && !stack.waitsForOthersWork())
        .anyMatch(
            stack -> stack.isInAParallelStream() || (patient && mayYetHandOn(stack, backlog)))) {
      return List.of("A consumer's thread is at work between two polls.");
    }
    return patient && ofPools.stream().anyMatch(ThreadStack::isBetweenTasks)
        ? List.of("A thread of a shared pool is between two tasks.")
        : List.of();
  }

  private List<String> inQueues(boolean patient, long timersWithin) {
    SharedPools pools = new SharedPools();
    if (pools.queued() > older.queued()
        && (patient || (older.tasks().isEmpty() && !lookForTests()))) {
      return List.of("A task waits for a thread of the common pool or of Reactor.");
    }
    if (timersWithin > 0 && pools.dueInReactorWithin(timersWithin) > older.timers()) {
      return List.of("A delay on a scheduler of Reactor is about to end.");
    }
    return timersWithin > 0 && !older.jdkTimer() && pools.jdkHasTimer()
        ? List.of("A CompletableFuture waits for a delay or a time-out.")
        : List.of();
  }

  private List<ThreadStack> newTasks(List<ThreadStack> stacks) {
    List<ThreadStack> tasks = new ArrayList<>();
    for (ThreadStack stack : stacks) {
      Task task = stack.task();
      if (!stack.hasTask() && !stack.runs()) {
        // Its next task is a new one, whatever its code.
        unrelated.removeIf(each -> each.threadId() == task.threadId());
        judged.removeIf(each -> each.threadId() == task.threadId());
      } else if (stack.polls() || PollingThreads.hasPolled(task)) {
        unrelated.add(task);
      } else if (stack.isAtWork() && !unrelated.contains(task)) {
        tasks.add(stack);
      }
    }
    if (judged.addAll(tasks.stream().map(ThreadStack::task).toList())) {
      Set<String> otherTests = classesOfOtherTests();
      tasks.stream()
          .filter(stack -> !Collections.disjoint(stack.topLevelClasses(), otherTests))
          .forEach(stack -> unrelated.add(stack.task()));
    }
    return tasks.stream().filter(stack -> !unrelated.contains(stack.task())).toList();
  }

  /** An older loop may be made of tasks that start each other, or go through several methods. */
  private boolean mayBeUnrelated(Task task) {
    return testsRunBeside
        || !older.whole()
        || older.tasks().stream()
            .anyMatch(
                each ->
                    each.entry().equals(task.entry())
                        || (each.threadId() == task.threadId() && unrelated.contains(each)));
  }

  private boolean lookForTests() {
    if (!lookedForTests) {
      classesOfOtherTests();
    }
    return testsRunBeside;
  }

  /** None unless the caller's own test is known, which may else be on any of the other threads. */
  private Set<String> classesOfOtherTests() {
    ThreadStack caller = ThreadStack.ofCaller();
    List<String> tests =
        ThreadStack.of(ClientThreads.all()).stream()
            .filter(stack -> stack.threadId() != caller.threadId())
            .flatMap(stack -> stack.test().stream())
            .toList();
    lookedForTests = true;
    testsRunBeside |= tests.size() > (caller.isOfATestFramework() ? 0 : 1);
    Set<String> others = new HashSet<>(caller.test().isPresent() ? tests : List.of());
    others.removeAll(caller.topLevelClasses());
    return others;
  }

  // One that sleeps or reads from a socket may be in the idle part of its loop.
  private static boolean mayYetHandOn(ThreadStack poller, Backlog backlog) {
    return poller.commits() ? !backlog.held() : poller.computes();
  }

  private static List<ThreadStack> only(List<Thread> threads, List<ThreadStack> stacks) {
    Set<Long> ids = threads.stream().map(Thread::getId).collect(Collectors.toSet());
    return stacks.stream().filter(stack -> ids.contains(stack.threadId())).toList();
  }

  private static String explain(ThreadStack stack) {
    return "The thread "
        + Words.quoted(stack.thread())
        + " is at work on a task"
        + (stack.task().entry().isEmpty() ? "" : " in " + stack.task().entry())
        + ", which began after a consumer got records."
        + " If the task is not meant to end, start it earlier or on a thread of its own.";
  }
}
