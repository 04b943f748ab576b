package dev.embeddedbroker.internal.hooks;

import java.util.List;

/** Work of an application that no broker can see, such as a task in an executor. */
public interface OutsideWork {
  /**
   * Says what is unfinished, each in a whole sentence for a failure message. The waiting thread
   * calls it again and again, so it must be quick.
   *
   * @param sinceNanos by {@link System#nanoTime}, when the wait began or the broker's clients were
   *     last seen at work. A periodic task is finished once a turn that began after it has ended.
   */
  List<String> unfinished(long sinceNanos);

  /**
   * For work that must tell a relay that drains from a heartbeat that never stops.
   *
   * @param beganNanos when this wait began
   * @param wroteNanos when a client last wrote, which alone does not move {@code sinceNanos}
   * @param lastLook whether the wait's time is up, so that a mere precaution must not fail it
   */
  default List<String> unfinished(
      long beganNanos, long sinceNanos, long wroteNanos, boolean lastLook) {
    return unfinished(sinceNanos);
  }
}
