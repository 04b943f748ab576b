package dev.embeddedbroker.internal.fault;

import dev.embeddedbroker.RecordedRequest;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The life of one fault: its hits, and what it holds. Any thread may read the hits. */
public final class ArmedFault {
  public static final int UNTIL_REMOVED = -1;

  private final String description;
  private final int limit;
  private final Function<List<RecordedRequest>, String> sighting;
  private final Set<Runnable> holds = new LinkedHashSet<>();
  private final AtomicInteger hits = new AtomicInteger();
  private final Hits whatItHit = new Hits();
  private int delays;
  private @Nullable Throwable breakage;
  private @Nullable String inVain;
  private boolean optional;
  private boolean removed;

  ArmedFault(String description, int limit, Function<List<RecordedRequest>, String> sighting) {
    this.description = description;
    this.limit = limit;
    this.sighting = sighting;
  }

  public int hits() {
    return hits.get();
  }

  public List<Hits.Hit> sampleOfHits() {
    return whatItHit.sample();
  }

  public void makeOptional() {
    optional = true;
  }

  /** Says what the broker saw instead of what the fault waits for. */
  public String seenInstead(List<RecordedRequest> journal) {
    return sighting.apply(journal);
  }

  /** What the user's own test of requests threw, which has ended the fault. */
  public @Nullable Throwable breakage() {
    return breakage;
  }

  /** Why its hit did not do what the test asked for, to follow its name. */
  public @Nullable String inVain() {
    return inVain;
  }

  void hitInVain(String why) {
    inVain = why;
  }

  void broke(Throwable thrown) {
    breakage = thrown;
    withdraw();
  }

  public void release() {
    List<Runnable> held = List.copyOf(holds);
    holds.clear();
    held.forEach(Runnable::run);
  }

  public void remove() {
    withdraw();
    release();
  }

  void withdraw() {
    removed = true;
  }

  boolean isInForce() {
    return !removed && hits() != limit;
  }

  boolean needsTheTestToEnd() {
    return holds.size() > delays || (!removed && limit == UNTIL_REMOVED && hits() > 0);
  }

  /** Counts the holds that end by themselves. */
  void delaysChanged(int change) {
    delays += change;
  }

  boolean isOwedAHit() {
    return ((hits() == 0 || inVain != null) && !optional) || breakage != null;
  }

  boolean isFinished() {
    return !isInForce() && holds.isEmpty() && !isOwedAHit();
  }

  void hit(long now, String what) {
    whatItHit.add(new Hits.Hit(hits.incrementAndGet(), now, what));
  }

  void holds(Runnable letGo) {
    holds.add(letGo);
  }

  void noLongerHolds(Runnable letGo) {
    holds.remove(letGo);
  }

  @Override
  public String toString() {
    return description;
  }
}
