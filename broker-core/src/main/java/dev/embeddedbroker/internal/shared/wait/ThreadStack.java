package dev.embeddedbroker.internal.shared.wait;

import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * What a thread was doing at one moment.
 *
 * @param frames each as a class and a method, the innermost first
 * @param runs whether it was not parked, asleep or waiting, which takes in a blocking read
 */
record ThreadStack(long threadId, String thread, List<String> frames, boolean runs) {
  private static final Pattern JDK = Pattern.compile("(java|jdk|sun)\\..*");
  // Once attached, the agent has frames of its own between the JDK's.
  private static final Pattern JDK_OR_AGENT =
      Pattern.compile(JDK + "|dev\\.embeddedbroker\\.simulator\\.internal\\.boot\\..*");
  private static final Pattern PLUMBING =
      Pattern.compile(
          "(java|jdk|sun|reactor|io\\.reactivex|kotlinx?|scala|dev\\.embeddedbroker\\.simulator)\\..*"
              + "|.*\\$\\$Lambda.*");
  private static final Pattern TEST_FRAMEWORK =
      Pattern.compile("(org\\.(junit|testng|spockframework)|net\\.jqwik)\\..*");
  private static final Pattern TASK =
      Pattern.compile(
          "java\\.util\\.concurrent\\.(ForkJoinTask\\.doExec|FutureTask\\.run"
              + "|CompletableFuture\\$(AsyncRun|AsyncSupply|Completion)\\.run)"
              + "|kotlinx\\.coroutines\\.scheduling\\.CoroutineScheduler\\.runSafely");
  private static final Pattern POLL = Pattern.compile(".*\\.Kafka(Share)?Consumer\\.poll");
  private static final Pattern COMMIT = Pattern.compile(".*\\.Kafka(Share)?Consumer\\.commitSync");
  private static final Pattern SOCKET =
      Pattern.compile("sun\\.nio\\.ch\\..*|io\\.netty\\..*Native.*");
  private static final Pattern INPUT_OR_OUTPUT = Pattern.compile("(java\\.(io|net|nio)|sun)\\..*");
  private static final Pattern WAIT_FOR_WORK =
      Pattern.compile(
          "java\\.util\\.concurrent\\.\\w+(Queue|Deque)\\.(take|poll)(First|Last)?"
              + "|(java\\.net\\.ServerSocket|sun\\.nio\\.ch\\.ServerSocketChannelImpl)\\.accept"
              + "|sun\\.nio\\.fs\\.AbstractWatchService\\.(take|poll)");
  private static final Pattern WAIT_FOR_US =
      Pattern.compile(
          "dev\\.embeddedbroker\\.(internal\\.(shared\\.wait\\..*|loop\\.Loop\\.(poll|pause))"
              + "|simulator\\.internal\\.boot\\.Stops\\.freeze)");

  /** What tells one task from another, as far as a stack can. */
  record Task(long threadId, String entry) {}

  /** All at the same moment. */
  static List<ThreadStack> of(Collection<Thread> threads) {
    if (threads.isEmpty()) {
      return List.of();
    }
    long[] ids = threads.stream().mapToLong(Thread::getId).toArray();
    return Arrays.stream(ManagementFactory.getThreadMXBean().getThreadInfo(ids, Integer.MAX_VALUE))
        .filter(Objects::nonNull)
        // Native code has attached such a thread, which is no pool's.
        .filter(info -> info.getStackTrace().length > 0 || !info.isInNative())
        .map(
            info ->
                of(
                    info.getThreadId(),
                    info.getThreadName(),
                    info.getStackTrace(),
                    info.getThreadState()))
        .toList();
  }

  static ThreadStack ofCaller() {
    Thread caller = Thread.currentThread();
    return of(caller.getId(), caller.getName(), caller.getStackTrace(), Thread.State.RUNNABLE);
  }

  private static ThreadStack of(
      long id, String name, StackTraceElement[] trace, Thread.State state) {
    return new ThreadStack(
        id,
        name,
        Arrays.stream(trace).map(each -> each.getClassName() + "." + each.getMethodName()).toList(),
        state == Thread.State.RUNNABLE || state == Thread.State.BLOCKED);
  }

  /** A turn of a periodic task does not count. */
  boolean hasTask() {
    return has(TASK);
  }

  boolean isAtWork() {
    return hasTask() && !waitsForOthersWork();
  }

  /** Whether a pool's thread is on its way to a task, or from one. */
  boolean isBetweenTasks() {
    return !hasTask() && isBeginning();
  }

  /** Whether it runs, and has yet to reach code that would tell what its task is. */
  boolean isBeginning() {
    return runs && ownFrames().isEmpty() && !has(INPUT_OR_OUTPUT);
  }

  /** Its entry is the outermost method that is not a pool's or a library's way to it, or empty. */
  Task task() {
    List<String> own = ownFrames();
    return new Task(threadId, own.isEmpty() ? "" : own.get(own.size() - 1));
  }

  boolean polls() {
    return has(POLL);
  }

  boolean commits() {
    return has(COMMIT);
  }

  boolean computes() {
    return runs && !hasAtTop(SOCKET);
  }

  boolean isInAParallelStream() {
    return frames.stream().anyMatch(frame -> frame.endsWith(".evaluateParallel"));
  }

  /** As a loop does that serves a queue or a port, and as does a wait of a broker's. */
  boolean waitsForOthersWork() {
    return hasAtTop(WAIT_FOR_WORK) || has(WAIT_FOR_US);
  }

  boolean isOfATestFramework() {
    return has(TEST_FRAMEWORK);
  }

  /** The top-level class of the method that a test framework has called. */
  Optional<String> test() {
    String called = "";
    boolean byReflection = false;
    for (String frame : frames) {
      if (JDK.matcher(frame).matches()) {
        byReflection |= frame.equals("java.lang.reflect.Method.invoke");
      } else if (TEST_FRAMEWORK.matcher(frame).matches()) {
        if (byReflection && !called.isEmpty()) {
          return Optional.of(topLevelClass(called));
        }
        called = "";
      } else {
        called = frame;
        byReflection = false;
      }
    }
    return Optional.empty();
  }

  Set<String> topLevelClasses() {
    return frames.stream().map(ThreadStack::topLevelClass).collect(Collectors.toSet());
  }

  private List<String> ownFrames() {
    return frames.stream().filter(frame -> !PLUMBING.matcher(frame).matches()).toList();
  }

  private boolean has(Pattern wanted) {
    return frames.stream().anyMatch(wanted.asMatchPredicate());
  }

  /** Among the JDK's frames that the innermost other code has called, or that code itself. */
  private boolean hasAtTop(Pattern wanted) {
    long ofJdk = frames.stream().takeWhile(JDK_OR_AGENT.asMatchPredicate()).count();
    return frames.stream().limit(ofJdk + 1).anyMatch(wanted.asMatchPredicate());
  }

  private static String topLevelClass(String frame) {
    return frame.substring(0, frame.lastIndexOf('.')).replaceFirst("\\$.*", "");
  }
}
