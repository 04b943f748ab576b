package dev.embeddedbroker.registry.internal.format;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What one comparison has found about pairs of types. A type that is used twice is compared once,
 * and one that holds itself is taken to fit for as long as it is being compared.
 */
final class Verdicts {
  private static final int MOST_PROBLEMS = 30;
  private static final int MOST_STEPS = 1_000_000;
  private static final int MOST_PAIRS = 300_000;

  private final Map<Pair, List<String>> known = new HashMap<>();
  private final List<Pair> fitting = new ArrayList<>();
  private final Set<Object> underWay = Collections.newSetFromMap(new IdentityHashMap<>());
  private int assumptions;
  private int steps;

  /** Equal by identity. */
  private record Pair(Object reader, Object writer) {
    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Pair that && reader == that.reader && writer == that.writer;
    }

    @Override
    public int hashCode() {
      return 31 * System.identityHashCode(reader) + System.identityHashCode(writer);
    }
  }

  /** A problem is told once, at the place where the pair was first met. */
  List<String> of(Object reader, Object writer, Supplier<List<String>> compare) {
    Pair pair = new Pair(reader, writer);
    List<String> earlier = known.putIfAbsent(pair, List.of());
    if (earlier != null) {
      assumptions += earlier.isEmpty() ? 1 : 0;
      return earlier;
    }
    int assumedBefore = assumptions;
    int fittingBefore = fitting.size();
    List<String> problems = compare.get().stream().distinct().limit(MOST_PROBLEMS).toList();
    if (!problems.isEmpty()) {
      known.put(pair, problems);
      // These may have fitted only because this pair was taken to.
      List<Pair> doubtful = fitting.subList(fittingBefore, fitting.size());
      doubtful.forEach(known::remove);
      doubtful.clear();
    } else if (assumptions != assumedBefore) {
      fitting.add(pair);
    }
    return problems;
  }

  /** Confluent's checks stop at an old type that they are already in, whatever the new one is. */
  List<String> unlessWithin(Object writer, Supplier<List<String>> compare) {
    if (!underWay.add(writer)) {
      assumptions++;
      return List.of();
    }
    List<String> problems = compare.get();
    underWay.remove(writer);
    return problems;
  }

  void countStep() {
    if (++steps > MOST_STEPS || known.size() > MOST_PAIRS) {
      throw new IllegalArgumentException(
          "It is too complex to be compared with an earlier version. Set the subject's compatibility to NONE");
    }
  }
}
