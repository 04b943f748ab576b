package dev.embeddedbroker.simulator.internal.boot;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Reports the calls that leave the application, such as those of JDBC, to code with more in reach.
 */
public final class Calls {
  /** A call that goes ahead ends with a return that does not throw, or else with a failure. */
  public interface Observer {
    /** Returns null, or the result to give without making the call. */
    @Nullable Object begins(String call, Object target, @Nullable Object[] arguments)
        throws Exception;

    /** Returns the result, or another object in its place. */
    @Nullable Object returns(@Nullable Object result) throws Exception;

    void fails();

    /** A library's wait for a condition is about to begin. */
    void polls();
  }

  private static volatile @Nullable Observer observer;

  private Calls() {}

  public static void observeWith(Observer chosen) {
    observer = chosen;
  }

  public static @Nullable Object begins(String call, Object target, @Nullable Object[] arguments)
      throws Exception {
    return Objects.requireNonNull(observer).begins(call, target, arguments);
  }

  public static @Nullable Object returns(@Nullable Object result) throws Exception {
    return Objects.requireNonNull(observer).returns(result);
  }

  public static void fails() {
    Objects.requireNonNull(observer).fails();
  }

  public static void polls() {
    Objects.requireNonNull(observer).polls();
  }
}
