package dev.embeddedbroker.standalone.internal.process;

import java.io.IOException;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Passes this JVM's first signal on to a child, and kills a child that does not end by it. */
public final class Signals {
  private static final long GRACE_SECONDS = 10;
  // A launcher such as npm passes on the Ctrl-C that the terminal has sent here too.
  private static final long SAME_SIGNAL_MILLIS = 500;

  private final CompletableFuture<Child> child = new CompletableFuture<>();
  private volatile boolean anyCame;
  private long firstCameAt;

  // The JDK's only way to tell signals apart is one that javac warns of.
  public Signals() {
    try {
      Class<?> signal = Class.forName("sun.misc.Signal");
      Class<?> handler = Class.forName("sun.misc.SignalHandler");
      for (String name :
          Supervisor.IS_WINDOWS ? List.<String>of() : List.of("INT", "TERM", "HUP")) {
        signal
            .getMethod("handle", signal, handler)
            .invoke(
                null,
                signal.getConstructor(String.class).newInstance(name),
                Proxy.newProxyInstance(
                    Signals.class.getClassLoader(),
                    new Class<?>[] {handler},
                    (proxy, method, arguments) -> pass(name)));
      }
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("This JVM cannot pass signals on", e);
    }
  }

  public void passTo(Child started) {
    child.complete(started);
  }

  public boolean anyCame() {
    return anyCame;
  }

  private synchronized @Nullable Object pass(String name) throws IOException {
    if (anyCame) {
      if (System.nanoTime() - firstCameAt > TimeUnit.MILLISECONDS.toNanos(SAME_SIGNAL_MILLIS)) {
        kill("at a second signal");
      }
      return null;
    }
    anyCame = true;
    firstCameAt = System.nanoTime();
    CompletableFuture.delayedExecutor(GRACE_SECONDS, TimeUnit.SECONDS)
        .execute(() -> kill("since it has not ended " + GRACE_SECONDS + " s after SIG" + name));
    // A terminal has sent Ctrl-C to the child itself.
    if (!name.equals("INT") || System.console() == null) {
      new ProcessBuilder("sh", "-c", "kill -" + name + " " + child.join().process().pid()).start();
    }
    return null;
  }

  private synchronized void kill(String why) {
    if (child.join().process().isAlive()) {
      System.err.println("embedded-broker: Killing the command " + why);
      child.join().close();
    }
  }
}
