package dev.embeddedbroker.search.internal.strategy;

import dev.embeddedbroker.search.internal.schedule.Step;
import dev.embeddedbroker.search.internal.schedule.StepKind;
import dev.embeddedbroker.search.internal.trace.Trace;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Matches the names of groups and topics that are new in each run. */
public record Names(List<Step> patterns) {
  private static final Pattern FIXED_START = Pattern.compile("\\D*[^\\p{Alnum}]");

  /** Learns from two runs with no fault. */
  public static Names learntFrom(Trace one, Trace other) {
    Set<Step> first = seriesOf(one);
    Set<Step> second = seriesOf(other);
    List<Step> patterns = new ArrayList<>();
    for (Step series : first) {
      if (series.kind() != StepKind.REQUEST && !second.contains(series)) {
        second.stream()
            .filter(each -> each.kind() == series.kind() && !first.contains(each))
            .map(each -> patternOf(series.name(), each.name()))
            .max(Comparator.comparingInt(String::length))
            .ifPresent(pattern -> patterns.add(new Step(series.kind(), pattern, 0)));
      }
    }
    patterns.sort(Comparator.comparingInt(pattern -> -pattern.name().length()));
    return new Names(patterns.stream().distinct().toList());
  }

  /** The name that holds in every run. */
  public String lasting(StepKind kind, String name) {
    return patterns.stream()
        .filter(pattern -> pattern.counts(kind, name))
        .map(Step::name)
        .findFirst()
        .orElse(name);
  }

  /** Two ids can share digits by chance or by the clock, so only whole words before any count. */
  static String patternOf(String one, String other) {
    return fixedStart(one, other) + Step.ANY + reversed(fixedStart(reversed(one), reversed(other)));
  }

  private static String fixedStart(String one, String other) {
    int same = Arrays.mismatch(one.toCharArray(), other.toCharArray());
    Matcher words = FIXED_START.matcher(one.substring(0, same));
    return words.lookingAt() ? words.group() : "";
  }

  private static String reversed(String text) {
    return new StringBuilder(text).reverse().toString();
  }

  private static Set<Step> seriesOf(Trace trace) {
    return trace.steps().stream()
        .map(step -> new Step(step.kind(), step.name(), 0))
        .collect(Collectors.toCollection(LinkedHashSet::new));
  }
}
