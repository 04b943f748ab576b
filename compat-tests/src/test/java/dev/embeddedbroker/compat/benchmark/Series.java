package dev.embeddedbroker.compat.benchmark;

import java.util.List;
import java.util.stream.IntStream;

/** The values of one quantity. Percentiles are by nearest rank, so each is a measured value. */
record Series(List<Double> values) {
  double median() {
    return percentile(50);
  }

  double p99() {
    return percentile(99);
  }

  /** Takes from each value the one that was measured in the same turn. */
  Series minus(Series part) {
    return new Series(
        IntStream.range(0, values.size())
            .mapToObj(turn -> values.get(turn) - part.values.get(turn))
            .toList());
  }

  private double percentile(int percent) {
    return values.stream().sorted().toList().get((values.size() * percent + 99) / 100 - 1);
  }
}
