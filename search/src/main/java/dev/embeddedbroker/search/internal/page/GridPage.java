package dev.embeddedbroker.search.internal.page;

import dev.embeddedbroker.internal.shared.text.ClassPathFiles;
import dev.embeddedbroker.internal.shared.text.Markup;
import dev.embeddedbroker.internal.shared.text.Page;
import dev.embeddedbroker.internal.shared.text.Words;
import dev.embeddedbroker.search.internal.schedule.FaultType;
import dev.embeddedbroker.search.internal.schedule.Step;
import dev.embeddedbroker.search.internal.schedule.StepKind;
import dev.embeddedbroker.search.internal.schedule.Strike;
import dev.embeddedbroker.search.internal.verdict.Attempt;
import dev.embeddedbroker.search.internal.verdict.Verdict;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** A search that has no finding: its steps against its faults, with what was tried at each. */
final class GridPage {
  private static final int MOST_LINES = 500;

  private final Verdict verdict;
  private final Map<Strike, State> states = new LinkedHashMap<>();
  private final Markup page = new Markup();

  /** Of several tries of one fault, the latest in this order counts. */
  private enum State {
    UNTRIED("Not tried"),
    UNJUDGED("Tried, but its step never came or the run could not be judged"),
    PASSED("Tried, and the test passed"),
    FAILED("Tried, and the test failed");

    final String meaning;

    State(String meaning) {
      this.meaning = meaning;
    }

    static State of(Attempt attempt) {
      return switch (attempt.result()) {
        case PASSED -> PASSED;
        case FAILED -> FAILED;
        default -> UNJUDGED;
      };
    }
  }

  private record Moment(Step step, boolean after) {}

  private GridPage(Verdict verdict) {
    this.verdict = verdict;
    verdict.coverage().possible().forEach(strike -> states.put(strike, State.UNTRIED));
    for (Attempt attempt : verdict.coverage().attempts()) {
      if (attempt.schedule().size() == 1) {
        states.merge(
            attempt.schedule().strikes().get(0),
            State.of(attempt),
            (one, other) -> one.compareTo(other) > 0 ? one : other);
      }
    }
  }

  static String of(String test, Verdict verdict) {
    String word = verdict.passed() ? "Passed" : "Failed";
    return Page.of(
        word + ": " + test,
        ClassPathFiles.text(GridPage.class, "grid.css"),
        new GridPage(verdict).body(word, test));
  }

  private Markup body(String word, String test) {
    page.open("p", "class", "dim")
        .element("strong", word, "class", "verdict " + word.toLowerCase(Locale.ROOT))
        .text(" " + test)
        .close();
    page.element(
        "h1",
        "The search tried %d of %s."
            .formatted(
                with(State.PASSED).size() + with(State.FAILED).size(),
                Words.count(states.size(), "possible fault")));
    Words.message(verdict.text()).lines().forEach(line -> page.element("p", line));
    page.element("h2", "What was tried").open("p", "class", "legend");
    key("passed", "\u2713", "all tried, and passed");
    key("some", "2/5", "2 of 5 errors or lengths tried");
    key("untried", "\u25cb", "not tried");
    key("unjudged", "?", "tried, and showed nothing");
    if (!with(State.FAILED).isEmpty()) {
      key("failed", "\u2715", "failed");
    }
    page.element("span", "An empty cell has no fault to try.").close();
    grid();
    lists();
    return page;
  }

  private void grid() {
    List<FaultType> columns =
        states.keySet().stream().map(Strike::type).distinct().sorted().toList();
    Map<Moment, Map<FaultType, List<State>>> rows = new LinkedHashMap<>();
    states.forEach(
        (strike, state) -> {
          // "Before" stands above "after", whichever the search lists first.
          rows.computeIfAbsent(
              new Moment(strike.step(), false), any -> new EnumMap<>(FaultType.class));
          rows.computeIfAbsent(
                  new Moment(strike.step(), strike.after()), any -> new EnumMap<>(FaultType.class))
              .computeIfAbsent(strike.type(), any -> new ArrayList<>())
              .add(state);
        });
    rows.values().removeIf(Map::isEmpty);
    page.open(
        "div",
        "class",
        "table grid",
        "tabindex",
        0,
        "role",
        "group",
        "aria-label",
        "Steps against faults");
    page.open("table").open("thead").open("tr").element("th", "Step", "scope", "col");
    columns.forEach(type -> page.open("th", "scope", "col").element("span", type.word()).close());
    page.close().close().open("tbody");
    // The requests that move no record are many, and matter least.
    rows.entrySet().stream()
        .sorted(Comparator.comparing(row -> row.getKey().step.kind() == StepKind.REQUEST))
        .forEach(
            row -> {
              Moment moment = row.getKey();
              page.open("tr")
                  .element(
                      "th",
                      (moment.after ? "After " : "Before ") + moment.step.describe(),
                      "scope",
                      "row");
              columns.forEach(type -> cell(row.getValue().getOrDefault(type, List.of())));
              page.close();
            });
    page.close().close().close();
  }

  private void cell(List<State> all) {
    long passed = all.stream().filter(State.PASSED::equals).count();
    if (all.isEmpty()) {
      page.element("td", "");
    } else if (all.contains(State.FAILED)) {
      cell("failed", "\u2715", "failed");
    } else if (passed == all.size()) {
      cell("passed", "\u2713", "passed");
    } else if (passed > 0) {
      cell("some", passed + "/" + all.size(), passed + " of " + all.size() + " passed");
    } else if (all.contains(State.UNJUDGED)) {
      cell("unjudged", "?", "showed nothing");
    } else {
      cell("untried", "\u25cb", "not tried");
    }
  }

  private void cell(String style, String sign, String meaning) {
    page.element("td", sign, "class", style, "aria-label", meaning);
  }

  private void key(String style, String sign, String meaning) {
    page.open("span").element("span", sign, "class", "sign " + style).text(" " + meaning).close();
  }

  private void lists() {
    page.element("h2", "Each fault, as replay takes it");
    Stream.of(State.values())
        .forEach(state -> list(state.meaning, with(state).stream().map(Strike::toString).toList()));
    list(
        "Sequences of faults that the test survived",
        verdict.coverage().attempts().stream()
            .filter(attempt -> attempt.schedule().size() > 1 && State.of(attempt) == State.PASSED)
            .map(attempt -> attempt.schedule().toString())
            .toList());
  }

  private void list(String title, List<String> schedules) {
    if (!schedules.isEmpty()) {
      page.open("details").element("summary", title + ": " + schedules.size());
      page.element("pre", String.join("\n", Words.capped(schedules, MOST_LINES))).close();
    }
  }

  private List<Strike> with(State state) {
    return states.keySet().stream().filter(strike -> states.get(strike) == state).toList();
  }
}
