package dev.embeddedbroker.compat.wire;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;

/** Runs a {@link WireCase} at all of its versions, and reports each distinct failure once. */
final class WireCaseRunner implements InvocationInterceptor, ParameterResolver {
  private static final int VERSIONS_AT_ONCE = 8;

  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    return parameter.getParameter().getType() == Wire.class;
  }

  @Override
  public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
    // JUnit's own call of the method is skipped.
    return null;
  }

  @Override
  public void interceptTestMethod(
      Invocation<Void> invocation,
      ReflectiveInvocationContext<Method> call,
      ExtensionContext context)
      throws Exception {
    invocation.skip();
    Method method = call.getExecutable();
    method.setAccessible(true);
    WireCase declared = method.getAnnotation(WireCase.class);
    List<Integer> versions = Advertised.versionsOf(declared);
    assertThat(versions)
        .as("The advertised versions of %s in this case", declared.value())
        .isNotEmpty();
    Comparison.Script script =
        wire -> {
          try {
            method.invoke(call.getTarget().orElseThrow(), wire);
          } catch (InvocationTargetException e) {
            throw e.getCause();
          }
          assertThat(wire.transcript().covers(declared.value(), wire.version()))
              .withFailMessage(
                  "The script compared no answer to %s at its version", declared.value())
              .isTrue();
        };
    Comparison comparison = Comparison.on(declared.on());
    ExecutorService pool = Executors.newFixedThreadPool(declared.alone() ? 1 : VERSIONS_AT_ONCE);
    try {
      Map<Integer, Future<Comparison.Outcome>> runs = new TreeMap<>();
      for (int version : versions) {
        runs.put(
            version,
            pool.submit(
                () ->
                    declared.alone()
                        ? comparison.runAlone(declared.value(), version, script)
                        : comparison.run(declared.value(), version, script)));
      }
      Map<String, List<Integer>> versionsByFailure = new LinkedHashMap<>();
      Comparison.Mismatch last = null;
      Set<AcceptedDifferences.Row> occurred = new HashSet<>();
      for (var run : runs.entrySet()) {
        Comparison.Outcome outcome = run.getValue().get();
        occurred.addAll(outcome.accepted());
        Comparison.Mismatch mismatch = outcome.mismatch().orElse(null);
        if (mismatch != null) {
          versionsByFailure
              .computeIfAbsent(mismatch.summary(), key -> new ArrayList<>())
              .add(run.getKey());
          last = mismatch;
        }
      }
      if (last != null) {
        StringBuilder message = new StringBuilder();
        versionsByFailure.forEach(
            (summary, failed) ->
                message
                    .append("\nAt ")
                    .append(declared.value())
                    .append(" versions ")
                    .append(failed)
                    .append(":\n")
                    .append(summary));
        throw new AssertionError(message + last.detail(), last.cause());
      }
      AcceptedDifferences.requireOccurred(List.of(declared.shows()), occurred);
    } finally {
      pool.shutdownNow();
    }
  }
}
