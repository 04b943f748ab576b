package dev.embeddedbroker.simulator.internal;

import dev.embeddedbroker.simulator.internal.boot.Calls;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Turns the calls of JDBC drivers and HTTP clients into steps. Only the outermost layer counts. */
final class OutsideCalls implements Calls.Observer {

  /** What is left to do when a call returns. */
  interface Ending {
    Ending NOTHING = result -> result;

    @Nullable Object returned(@Nullable Object result) throws Exception;
  }

  private static final class Nesting {
    int depth;
    int depthOfOutermost;
    Ending ending = Ending.NOTHING;
    @Nullable Sandbox inAStatementOf;
  }

  private final ThreadLocal<Nesting> nesting = ThreadLocal.withInitial(Nesting::new);

  static void observe() {
    Calls.observeWith(new OutsideCalls());
  }

  @Override
  public @Nullable Object begins(String call, Object target, @Nullable Object[] arguments)
      throws Exception {
    Nesting calls = nesting.get();
    calls.depth++;
    // Hibernate and MyBatis have methods that only look like JDBC's, and which call the real ones.
    if (calls.depthOfOutermost > 0 || !(call.startsWith("http.") || SqlSteps.isJdbc(target))) {
      return null;
    }
    calls.depthOfOutermost = calls.depth;
    boolean goesAhead = false;
    try {
      // Where time is real, only an instance's calls matter.
      calls.ending =
          Sandbox.current().isEmpty() && !Simulator.skipsTime()
              ? Ending.NOTHING
              : call.startsWith("http.")
                  ? HttpSteps.begin(call, target, arguments)
                  : SqlSteps.begin(call, target, arguments);
      goesAhead = true;
      if (call.startsWith("execute")) {
        calls.inAStatementOf = Sandbox.current().orElse(null);
        count(calls, 1);
      }
      return null;
    } catch (IOException refused) {
      if (call.equals("http.jdk")) {
        return CompletableFuture.failedFuture(refused);
      }
      throw refused;
    } finally {
      if (!goesAhead) {
        end(calls);
      }
    }
  }

  @Override
  public @Nullable Object returns(@Nullable Object result) throws Exception {
    Nesting calls = nesting.get();
    Object given = calls.depth == calls.depthOfOutermost ? calls.ending.returned(result) : result;
    end(calls);
    return given;
  }

  @Override
  public void fails() {
    end(nesting.get());
  }

  @Override
  public void polls() {
    Polling.begins();
  }

  private static void end(Nesting calls) {
    if (calls.depth-- == calls.depthOfOutermost) {
      calls.depthOfOutermost = 0;
      calls.ending = Ending.NOTHING;
      count(calls, -1);
      calls.inAStatementOf = null;
    }
  }

  private static void count(Nesting calls, int change) {
    if (calls.inAStatementOf != null) {
      calls.inAStatementOf.statements.addAndGet(change);
    }
  }
}
