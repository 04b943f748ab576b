package dev.embeddedbroker.internal.shared.wait;

import dev.embeddedbroker.internal.hooks.OutsideWork;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BooleanSupplier;

/** All the {@link OutsideWork} of one broker. Any thread may use it. */
final class OutsideWorks {
  private final List<OutsideWork> all = new CopyOnWriteArrayList<>();
  private final List<OutsideWork> ofRunningTests = new ArrayList<>();
  // What has failed one test's reset must not fail those of the tests after it.
  private final Set<String> leftBehind = ConcurrentHashMap.newKeySet();
  private int runningTests;

  Runnable add(OutsideWork work) {
    all.add(work);
    return () -> all.remove(work);
  }

  synchronized void addCondition(BooleanSupplier holds) {
    OutsideWork condition = new IdleCondition(holds);
    all.add(condition);
    if (runningTests > 0) {
      ofRunningTests.add(condition);
    }
  }

  synchronized void beginTest() {
    runningTests++;
  }

  synchronized void endTest() {
    if (--runningTests == 0) {
      all.removeAll(ofRunningTests);
      ofRunningTests.clear();
    }
  }

  void blameOnThisTest(List<String> unfinished) {
    leftBehind.addAll(unfinished);
  }

  List<String> unfinished(
      long beganAt, long busyAt, long wroteAt, boolean lastLook, boolean onlyThisTests) {
    List<String> unfinished = new ArrayList<>();
    all.forEach(work -> unfinished.addAll(work.unfinished(beganAt, busyAt, wroteAt, lastLook)));
    leftBehind.retainAll(unfinished);
    if (onlyThisTests) {
      unfinished.removeAll(leftBehind);
    }
    return unfinished;
  }
}
