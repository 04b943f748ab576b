package dev.embeddedbroker.compat.benchmark;

import java.util.List;

/** The values of one quantity. Percentiles are by nearest rank, so each is a measured value. */
record Series(List<Double> values) {
  double median() {
    return percentile(50);
  }

  double p99() {
    return percentile(99);
  }

  private double percentile(int percent) {
    return values.stream().sorted().toList().get((values.size() * percent + 99) / 100 - 1);
  }
}
