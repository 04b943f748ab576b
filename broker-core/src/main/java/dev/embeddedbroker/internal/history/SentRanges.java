package dev.embeddedbroker.internal.history;

import dev.embeddedbroker.Member;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Offsets of one partition, each with the member that it was last sent to. */
public final class SentRanges {
  private static final int MOST = 64;

  private List<Range> ranges = new ArrayList<>();

  /**
   * @param to null if the offsets may or may not have been sent to a member
   */
  public record Range(long from, long until, @Nullable Member to) {
    boolean leadsInto(Range next) {
      return until == next.from
          && (to == null || next.to == null
              ? to == next.to
              : to.memberId().equals(next.to.memberId()));
    }
  }

  /** The offset after the highest, or 0. */
  public long end() {
    return ranges.isEmpty() ? 0 : ranges.get(ranges.size() - 1).until;
  }

  /** Returns false if there were too many ranges, so that some had to be blurred into one. */
  public boolean add(Range added) {
    if (added.from >= end()) {
      append(ranges, added);
    } else {
      List<Range> next = within(Long.MIN_VALUE, added.from);
      append(next, added);
      within(added.until, Long.MAX_VALUE).forEach(range -> append(next, range));
      ranges = next;
    }
    if (ranges.size() <= MOST) {
      return true;
    }
    while (ranges.size() > MOST) {
      Range lowest = ranges.remove(0);
      ranges.set(0, new Range(lowest.from, ranges.get(0).until, null));
    }
    return false;
  }

  void moveInto(SentRanges other) {
    ranges.forEach(other::add);
    clear();
  }

  public void clear() {
    ranges.clear();
  }

  /** The parts of the ranges that lie between two offsets. */
  public List<Range> within(long from, long until) {
    List<Range> parts = new ArrayList<>();
    for (Range range : ranges) {
      if (range.from < until && range.until > from) {
        parts.add(new Range(Math.max(from, range.from), Math.min(until, range.until), range.to));
      }
    }
    return parts;
  }

  /** The parts of another range that none of these covers. */
  public List<Range> missingFrom(Range other) {
    List<Range> gaps = new ArrayList<>();
    long next = other.from;
    for (Range covered : within(other.from, other.until)) {
      if (next < covered.from) {
        gaps.add(new Range(next, covered.from, other.to));
      }
      next = covered.until;
    }
    if (next < other.until) {
      gaps.add(new Range(next, other.until, other.to));
    }
    return gaps;
  }

  private static void append(List<Range> ranges, Range range) {
    int last = ranges.size() - 1;
    if (last >= 0 && ranges.get(last).leadsInto(range)) {
      ranges.set(last, new Range(ranges.get(last).from, range.until, range.to));
    } else {
      ranges.add(range);
    }
  }
}
