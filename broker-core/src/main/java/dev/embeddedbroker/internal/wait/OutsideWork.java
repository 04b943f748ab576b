package dev.embeddedbroker.internal.wait;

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
}
