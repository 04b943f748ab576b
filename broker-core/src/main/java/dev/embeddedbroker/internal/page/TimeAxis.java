package dev.embeddedbroker.internal.page;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.SortedSet;
import java.util.stream.IntStream;

/**
 * Places times from left to right, not to scale: the room between two events grows with the
 * logarithm of the time between them, so that a millisecond shows beside a week.
 */
final class TimeAxis {
  /** Places are in percent. */
  static final double WIDTH = 100;

  private static final long LONG_GAP_MILLIS = 5000;
  private static final int MOST_LONG_GAPS = 5;
  private static final double LONG_GAP_WIDTH = 8;

  private final long[] times;
  private final double[] places;
  private final List<Gap> longGaps;

  record Gap(long from, long until) {
    long millis() {
      return until - from;
    }
  }

  /** The events must include the first and the last time, and those must differ. */
  TimeAxis(SortedSet<Long> events) {
    times = events.stream().mapToLong(Long::longValue).toArray();
    List<Gap> gaps =
        IntStream.range(1, times.length).mapToObj(i -> new Gap(times[i - 1], times[i])).toList();
    longGaps =
        gaps.stream()
            .filter(gap -> gap.millis() >= LONG_GAP_MILLIS)
            .sorted(Comparator.comparingLong(Gap::millis).reversed())
            .limit(MOST_LONG_GAPS)
            .toList();
    double total = gaps.stream().mapToDouble(TimeAxis::weight).sum();
    double shared = WIDTH - longGaps.size() * LONG_GAP_WIDTH;
    places = new double[times.length];

    for (int i = 0; i < gaps.size(); i++) {
      Gap gap = gaps.get(i);
      places[i + 1] =
          places[i] + shared * weight(gap) / total + (longGaps.contains(gap) ? LONG_GAP_WIDTH : 0);
    }
  }

  long start() {
    return times[0];
  }

  long end() {
    return times[times.length - 1];
  }

  /** The gaps that have room for a label. */
  List<Gap> longGaps() {
    return longGaps;
  }

  /** Times before the start and after the end lie at the edges. */
  double place(long time) {
    long inside = Math.max(start(), Math.min(end(), time));
    int found = Arrays.binarySearch(times, inside);
    if (found >= 0) {
      return places[found];
    }
    int next = -found - 1;
    double share = (double) (inside - times[next - 1]) / (times[next] - times[next - 1]);
    return places[next - 1] + share * (places[next] - places[next - 1]);
  }

  /** Times of events that lie at least so far apart. */
  List<Long> ticks(double spacing) {
    List<Long> ticks = new ArrayList<>();
    double free = places[0];
    for (int i = 0; i < times.length; i++) {
      if (places[i] >= free) {
        ticks.add(times[i]);
        free = places[i] + spacing;
      }
    }
    return ticks;
  }

  private static double weight(Gap gap) {
    return Math.log(2 + Math.min(gap.millis(), LONG_GAP_MILLIS));
  }
}
