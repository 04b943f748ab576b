package dev.embeddedbroker.standalone.internal.process;

import java.io.IOException;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Passes this JVM's signals on to a child, which then decides when both end. */
public final class Signals {
  private final CompletableFuture<Child> child = new CompletableFuture<>();
  private volatile boolean anyCame;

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

  private @Nullable Object pass(String name) throws IOException {
    anyCame = true;
    // A terminal has sent Ctrl-C to the child itself.
    if (!name.equals("INT") || System.console() == null) {
      new ProcessBuilder("sh", "-c", "kill -" + name + " " + child.join().process().pid()).start();
    }
    return null;
  }
}
