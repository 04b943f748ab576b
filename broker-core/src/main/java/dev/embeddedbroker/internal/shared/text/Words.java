package dev.embeddedbroker.internal.shared.text;

import dev.embeddedbroker.Member;
import dev.embeddedbroker.PartitionId;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Names, numbers and lists as a report prints them. */
public final class Words {
  private static final int LONGEST = 250;
  private static final int LONGEST_LINE = 1000;
  private static final int MOST_LINES = 40;
  private static final long SECOND = 1000;
  private static final long MINUTE = 60 * SECOND;
  private static final long HOUR = 60 * MINUTE;
  private static final long DAY = 24 * HOUR;

  private Words() {}

  /** Text that a client chose, cut short, and with nothing that could break or reorder a line. */
  public static String plain(String text) {
    return plain(text, LONGEST);
  }

  /** The message of a failure, of a length that a person can read, with each line made plain. */
  public static String message(String text) {
    List<String> lines = Stream.of(text.split("\n")).map(Words::line).toList();
    return String.join("\n", capped(lines, MOST_LINES));
  }

  /** As {@link #plain}, with room for a whole sentence. */
  public static String line(String text) {
    return plain(text, LONGEST_LINE);
  }

  private static String plain(String text, int longest) {
    StringBuilder out = new StringBuilder();
    for (int point : text.codePoints().limit(longest).toArray()) {
      switch (Character.getType(point)) {
        case Character.CONTROL,
            Character.FORMAT,
            Character.SURROGATE,
            Character.LINE_SEPARATOR,
            Character.PARAGRAPH_SEPARATOR ->
            out.append(point == '\n' ? "\\n" : String.format("\\u%04x", point));
        default -> out.appendCodePoint(point);
      }
    }
    return text.codePointCount(0, text.length()) > longest ? out + "..." : out.toString();
  }

  /** Why a file could not be used. The JDK's own message is often only the path. */
  public static String cause(Exception failure) {
    return failure instanceof NoSuchFileException
        ? "no such file"
        : failure instanceof AccessDeniedException
            ? "permission denied"
            : String.valueOf(failure.getMessage());
  }

  public static String quoted(String name) {
    return '"' + plain(name) + '"';
  }

  /** The name that the user gave a member, where there is one. */
  public static String name(Member member) {
    return plain(
        member
            .instanceId()
            .orElse(member.clientId().isEmpty() ? member.memberId() : member.clientId()));
  }

  public static String count(long count, String noun) {
    return count + " " + noun + (count == 1 ? "" : "s");
  }

  public static String some(Collection<?> items, int most) {
    return items.stream().limit(most).map(String::valueOf).collect(Collectors.joining(", "))
        + (items.size() > most ? " and " + (items.size() - most) + " more" : "");
  }

  /** The first of some lines, and one that counts the rest. */
  public static List<String> capped(List<String> lines, int most) {
    List<String> shown = new ArrayList<>(lines.subList(0, Math.min(most, lines.size())));
    if (lines.size() > most) {
      shown.add("... and " + (lines.size() - most) + " more");
    }
    return shown;
  }

  /** Neighbours are joined, as in {@code orders-0..3}. */
  public static String partitions(Collection<PartitionId> partitions) {
    List<PartitionId> sorted = partitions.stream().sorted().toList();
    List<String> runs = new ArrayList<>();
    int first = 0;
    for (int i = 0; i < sorted.size(); i++) {
      PartitionId last = sorted.get(i);
      if (i + 1 == sorted.size()
          || !sorted.get(i + 1).equals(new PartitionId(last.topic(), last.partition() + 1))) {
        runs.add(plain(sorted.get(first).toString()) + (first == i ? "" : ".." + last.partition()));
        first = i + 1;
      }
    }
    return runs.isEmpty() ? "no partitions" : some(runs, 6);
  }

  /** As a person would say it: "250 ms", "9.8 s", "2 min 5 s". */
  public static String duration(Duration duration) {
    return duration(TimeUnit.MILLISECONDS.convert(duration));
  }

  public static String duration(long millis) {
    if (millis < SECOND) {
      return Math.max(0, millis) + " ms";
    }
    if (millis < 2 * MINUTE) {
      long tenths = millis % SECOND / 100;
      return millis / SECOND + (tenths == 0 ? "" : "." + tenths) + " s";
    }
    if (millis < HOUR) {
      return millis / MINUTE + " min" + unit(millis % MINUTE / SECOND, "s");
    }
    return millis < DAY
        ? millis / HOUR + " h" + unit(millis % HOUR / MINUTE, "min")
        : millis / DAY + " d" + unit(millis % DAY / HOUR, "h");
  }

  /** A time since the start, which keeps its milliseconds however far the clock has jumped. */
  public static String moment(long millis) {
    long since = Math.max(0, millis);
    return (unit(since / DAY, "d")
            + unit(since % DAY / HOUR, "h")
            + unit(since % HOUR / MINUTE, "min")
            + String.format(Locale.ROOT, " %d.%03d s", since % MINUTE / SECOND, since % SECOND))
        .strip();
  }

  private static String unit(long amount, String unit) {
    return amount == 0 ? "" : " " + amount + " " + unit;
  }
}
