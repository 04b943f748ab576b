package dev.embeddedbroker.junit.internal.spring;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** The open contexts that have a broker. It is safe to load with no Spring on the class path. */
public final class CachedContexts {
  private static final List<Class<?>> LOADED_FOR = new CopyOnWriteArrayList<>();

  private CachedContexts() {}

  /** Returns what to run when the context closes. */
  static Runnable note(Class<?> testClass) {
    LOADED_FOR.add(testClass);
    return () -> LOADED_FOR.remove(testClass);
  }

  /** Spring loads one again if a later class needs it. */
  public static void closeUnlessInUse() {
    for (Class<?> testClass : LOADED_FOR) {
      if (!ClassRun.isAnyRunning()) {
        SpringContexts.evict(testClass);
      }
    }
  }
}
