package dev.embeddedbroker.kit.internal.search;

import dev.embeddedbroker.internal.schedule.Schedule;
import dev.embeddedbroker.internal.schedule.Sighting;
import dev.embeddedbroker.internal.schedule.Strike;
import dev.embeddedbroker.internal.text.Words;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** What a search has tried, for the account that it gives of itself. */
final class Tally {
  private final Map<String, Integer> singles = new LinkedHashMap<>();
  private final Set<String> notes = new LinkedHashSet<>();
  private int pairs;
  private int missed;

  void count(SearchRun.Outcome outcome) {
    List<Strike> strikes = outcome.schedule().strikes();
    if (!outcome.seen().spoiled().isEmpty()) {
      notes.add("Crashes and zombies were left out, because " + outcome.seen().spoiled() + ".");
    } else if (!outcome.counts()) {
      missed++;
    } else if (strikes.size() == 1) {
      singles.merge(strikes.get(0).type().noun(), 1, Integer::sum);
    } else {
      pairs++;
    }
  }

  void learnt(List<Sighting> sightings) {
    if (sightings.stream().noneMatch(each -> each.has(Sighting.Trait.OF_AN_INSTANCE))) {
      notes.add(
          "To try crashes and zombies too, start the application with broker.application(...).");
    }
    if (sightings.stream().noneMatch(each -> each.has(Sighting.Trait.REPLICATED))) {
      notes.add("To try moved and crashed leaders too, declare nodes = 3.");
    }
  }

  void unconfirmed(Schedule schedule, int replays) {
    notes.add(
        "It failed once with \""
            + schedule
            + "\", but in none of "
            + replays
            + " replays that were given more time.");
  }

  boolean anyStruck() {
    return !singles.isEmpty();
  }

  String summary(long millis, List<Planner.Candidate> singlesLeft, int pairsLeft) {
    List<String> lines = new ArrayList<>();
    lines.add(
        "No failure in "
            + Words.duration(millis)
            + ", with "
            + Words.count(singles.values().stream().mapToInt(count -> count).sum(), "single fault")
            + " ("
            + singles.entrySet().stream()
                .map(entry -> entry.getKey() + " " + entry.getValue())
                .collect(Collectors.joining(", "))
            + ") and "
            + Words.count(pairs, "pair")
            + ".");
    if (missed > 0) {
      lines.add("In " + Words.count(missed, "further run") + ", the step never came.");
    }
    lines.add(
        singlesLeft.isEmpty() && pairsLeft == 0
            ? "The budget left nothing out."
            : "The budget left out "
                + Words.count(singlesLeft.size(), "single fault")
                + " and "
                + Words.count(pairsLeft, "pair")
                + (singlesLeft.isEmpty()
                    ? "."
                    : ", beginning with "
                        + Words.some(
                            singlesLeft.stream()
                                .map(each -> "\"" + each.schedule() + "\"")
                                .toList(),
                            2)
                        + "."));
    lines.addAll(notes);
    return String.join("\n", lines);
  }
}
