package dev.embeddedbroker.search.internal.schedule;

import dev.embeddedbroker.Api;
import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.shared.text.Words;
import java.io.Serializable;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The faults of one run, in order. Users keep its text in their tests, so words may be added to the
 * format, and none may change its meaning.
 */
public record Schedule(List<Strike> strikes) implements Serializable {
  public static final Schedule NO_FAULT = new Schedule(List.of());
  public static final int LONGEST_SECONDS = 600;

  private static final String EXAMPLE = "\"crash after write:invoices#2\"";
  private static final Pattern STRIKE =
      Pattern.compile(
          "(?i)([a-z-]+)(?::(\\w+))? (before|after) ([a-z-]+)(?::([^ #]*))?#(\\d{1,9})");

  public Schedule {
    strikes = List.copyOf(strikes);
  }

  public static Schedule of(Strike... strikes) {
    return new Schedule(List.of(strikes));
  }

  /** Takes any white space between words, since the line may have been wrapped or pasted. */
  public static Schedule parse(String text) {
    String line = text.replaceAll("[\\s\\h]+", " ").strip();
    return new Schedule(
        Stream.of(line.split("(?i) ?, ?then ", -1)).map(Schedule::parseStrike).toList());
  }

  public static FaultType parseType(String word) {
    return named(word, word.strip(), FaultType.values(), FaultType::word);
  }

  public boolean isEmpty() {
    return strikes.isEmpty();
  }

  public int size() {
    return strikes.size();
  }

  public Schedule first(int count) {
    return new Schedule(strikes.subList(0, count));
  }

  public Schedule then(Strike next) {
    return new Schedule(Stream.concat(strikes.stream(), Stream.of(next)).toList());
  }

  public Schedule after(Strike earlier) {
    return new Schedule(Stream.concat(Stream.of(earlier), strikes.stream()).toList());
  }

  public Schedule without(int index) {
    List<Strike> rest = new ArrayList<>(strikes);
    rest.remove(index);
    return new Schedule(rest);
  }

  private static Strike parseStrike(String text) {
    Matcher parts = STRIKE.matcher(text);
    if (!parts.matches()) {
      throw mistake(text, "it is not of the form " + EXAMPLE);
    }
    FaultType type = named(text, parts.group(1), FaultType.values(), FaultType::word);
    StepKind kind = named(text, parts.group(4), StepKind.values(), StepKind::word);
    boolean after = parts.group(3).equalsIgnoreCase("after");
    int ordinal = Integer.parseInt(parts.group(6));
    if (ordinal == 0) {
      throw mistake(text, "steps count from 1");
    }
    if ((parts.group(5) == null) != (kind == StepKind.END_TRANSACTION)) {
      throw mistake(
          text, "each step but end-transaction names a topic or a group, as in " + EXAMPLE);
    }
    if (kind == StepKind.READ && (!after || type == FaultType.ERROR)) {
      throw mistake(text, "a fault can only come after a read, and cannot be an error");
    }
    if (!type.canStrike(kind)) {
      throw mistake(text, type.word() + " cannot strike a step of the kind " + kind.word());
    }
    if (after && (kind == StepKind.MARKED || kind == StepKind.SEND || onlyBefore(type))) {
      throw mistake(text, "this fault can only come before that step");
    }
    String name = URLDecoder.decode(Objects.toString(parts.group(5), ""), StandardCharsets.UTF_8);
    if (kind == StepKind.REQUEST) {
      name = Step.nameOf(named(text, name, Api.values(), Step::nameOf));
      if (!type.apis().isEmpty() && !type.apis().contains(name)) {
        throw mistake(
            text, type.word() + " can strike no request but " + String.join(", ", type.apis()));
      }
    }
    return new Strike(
        type,
        detail(text, type, Objects.toString(parts.group(2), "")),
        after,
        new Step(kind, name, ordinal));
  }

  private static boolean onlyBefore(FaultType type) {
    return type == FaultType.LATE
        || type == FaultType.UNAVAILABLE
        || type.refusesForGood()
        || type == FaultType.LATE_LEADER;
  }

  private static String detail(String text, FaultType type, String given) {
    if (type == FaultType.ERROR) {
      String name = given.toUpperCase(Locale.ROOT);
      if (Stream.of(ErrorCode.values())
          .noneMatch(code -> code != ErrorCode.NONE && code.name().equals(name))) {
        throw mistake(text, "it needs one of Kafka's errors, as in error:NOT_ENOUGH_REPLICAS");
      }
      return name;
    }
    if (type.hasLength()) {
      String seconds =
          given.matches("(?i)[1-9]\\d{0,2}s") ? given.substring(0, given.length() - 1) : "";
      if (seconds.isEmpty() || Integer.parseInt(seconds) > LONGEST_SECONDS) {
        throw mistake(
            text,
            "it needs a length of 1 to %d seconds, as in %s:2s"
                .formatted(LONGEST_SECONDS, type.word()));
      }
      return seconds;
    }
    if (type == FaultType.SLOW_THREAD) {
      if (!given.matches("[1-9]\\d{0,3}")) {
        throw mistake(text, "it needs the number of a hook from 1 to 9999, as in slow-thread:3");
      }
      return given;
    }
    if (!given.isEmpty()) {
      throw mistake(text, type.word() + " takes nothing after a colon");
    }
    return "";
  }

  private static <T> T named(String text, String word, T[] all, Function<T, String> wordOf) {
    return Stream.of(all)
        .filter(each -> wordOf.apply(each).equalsIgnoreCase(word))
        .findFirst()
        .orElseThrow(
            () ->
                mistake(
                    text,
                    Words.quoted(word) + " is not one of " + Stream.of(all).map(wordOf).toList()));
  }

  private static IllegalArgumentException mistake(String text, String why) {
    return new IllegalArgumentException("Cannot read the fault " + Words.quoted(text) + ": " + why);
  }

  @Override
  public String toString() {
    return isEmpty()
        ? "no fault"
        : strikes.stream().map(Strike::toString).collect(Collectors.joining(", then "));
  }
}
