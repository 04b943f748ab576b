package dev.embeddedbroker.simulator.internal.agent;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.Timer;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.locks.AbstractQueuedSynchronizer;
import java.util.concurrent.locks.LockSupport;

/** Sets the simulator up in this JVM. */
public final class Installer {
  /** Between them, they take every path of the rewriter. */
  private static final List<Class<?>> SAMPLES =
      List.of(Thread.class, ThreadPoolExecutor.class, Timer.class, Installer.class);

  private static final List<Class<?>> SCHEDULERS =
      List.of(
          ScheduledThreadPoolExecutor.class,
          ThreadPoolExecutor.class,
          ForkJoinPool.class,
          ForkJoinTask.class,
          ForkJoinWorkerThread.class,
          FutureTask.class,
          AbstractQueuedSynchronizer.class,
          LockSupport.class);

  private Installer() {}

  /**
   * Defines the package {@code boot}, which nothing may touch before.
   *
   * @throws IllegalStateException if the agent cannot be loaded, and says why
   */
  public static Instrumentation prepare() {
    Instrumentation instrumentation = AgentJar.instrumentation();
    try {
      if (!BootClasses.define(instrumentation)) {
        throw new IllegalStateException(
            "Another class loader has loaded Embedded Broker's simulator into this JVM. Run these tests in a JVM of their own.");
      }
    } catch (IOException | ReflectiveOperationException | LinkageError e) {
      throw new IllegalStateException(
          "The simulator does not work on this JVM, "
              + System.getProperty("java.vm.name")
              + " "
              + Runtime.version()
              + ". Use a HotSpot JDK 17, 21 or 25.",
          e);
    }
    return instrumentation;
  }

  /** Rewrites the classes that are loaded, and each one that is loaded later. */
  public static void rewrite(Instrumentation instrumentation, boolean skipsTime) {
    Rewriter rewriter = new Rewriter(skipsTime);
    // A class that the rewriter first needed while it rewrote that class could never be loaded.
    for (Class<?> sample : SAMPLES) {
      byte[] bytes = bytesOf(sample).orElseThrow();
      rewriter.transform(null, nameOf(sample), null, null, bytes);
      rewriter.transform(
          Installer.class.getClassLoader(),
          "Sample",
          null,
          Installer.class.getProtectionDomain(),
          bytes);
    }
    // JDK 21 hides from agents the classes that it loads while it parks a virtual thread.
    Set<Class<?>> all = new HashSet<>();
    SCHEDULERS.forEach(scheduler -> all.addAll(List.of(scheduler.getNestMembers())));
    instrumentation.addTransformer(rewriter, true);
    all.addAll(List.<Class<?>>of(instrumentation.getAllLoadedClasses()));
    List<Class<?>> needed = new ArrayList<>();
    for (Class<?> loaded : all) {
      String name = nameOf(loaded);
      if (instrumentation.isModifiableClass(loaded)
          && !Rewriter.isLeftAlone(name)
          && bytesOf(loaded).filter(bytes -> rewriter.prepare(name, loaded, bytes)).isPresent()) {
        needed.add(loaded);
      }
    }
    retransform(instrumentation, needed);
  }

  // One class that cannot be linked fails a whole batch.
  private static void retransform(Instrumentation instrumentation, List<Class<?>> classes) {
    try {
      instrumentation.retransformClasses(classes.toArray(Class<?>[]::new));
    } catch (UnmodifiableClassException | InternalError | LinkageError e) {
      if (classes.size() > 1) {
        retransform(instrumentation, classes.subList(0, classes.size() / 2));
        retransform(instrumentation, classes.subList(classes.size() / 2, classes.size()));
      } else if (classes.get(0).getClassLoader() == null) {
        throw new IllegalStateException(
            "The simulator cannot rewrite " + classes.get(0) + " of JDK " + Runtime.version(), e);
      }
    }
  }

  private static String nameOf(Class<?> type) {
    return type.getName().replace('.', '/');
  }

  private static Optional<byte[]> bytesOf(Class<?> type) {
    try {
      return ClassFiles.read(type, nameOf(type));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
