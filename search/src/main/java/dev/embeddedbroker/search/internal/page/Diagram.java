package dev.embeddedbroker.search.internal.page;

import dev.embeddedbroker.internal.shared.text.Markup;
import dev.embeddedbroker.internal.shared.text.Words;
import dev.embeddedbroker.search.internal.story.Event;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** The sequence diagram of one run. It is a list, so that it also reads as text. */
final class Diagram {
  private static final int FIRST_LINES = 30;
  private static final int LAST_LINES = 15;

  private final List<Event> events;
  private final List<String> lanes;

  /** The style of each lane's line at the row that is drawn next. A lane with none has no line. */
  private final Map<String, String> lines = new HashMap<>();

  Diagram(List<Event> events) {
    this.events = events;
    this.lanes =
        Stream.of(
                Stream.of(Event.KAFKA),
                events.stream().map(Event::instance).sorted().map(Diagram::nameOf),
                events.stream().map(Event::other).filter(other -> !other.isEmpty()).sorted())
            .flatMap(names -> names)
            .distinct()
            .toList();
    lanes.forEach(lane -> lines.put(lane, "line"));
    events.stream()
        .filter(event -> event.kind() == Event.Kind.STARTED)
        .forEach(event -> lines.remove(nameOf(event.instance())));
  }

  /**
   * @param shared how many of its first events the other run has too
   * @param end what became of the record and of the test
   */
  void drawOn(Markup page, String title, String style, int shared, String end) {
    page.open("figure", "class", "run " + style).open("figcaption").element("h3", title);
    page.open("div", "class", "heads", "aria-hidden", true);
    lanes.forEach(lane -> page.open("span").element("span", lane).close());
    page.close().close();
    rows(page, 0, shared);
    page.open("div", "class", "after");
    page.element("p", "Here the runs part", "class", "parting");
    rows(page, shared, events.size());
    page.close().element("div", end, "class", "end").close();
  }

  private void rows(Markup page, int from, int until) {
    page.open("ol", "start", from + 1);
    int leftOut = 0;
    for (int index = from; index < until; index++) {
      Event event = events.get(index);
      if (index >= from + FIRST_LINES && index < until - LAST_LINES && !event.other().isEmpty()) {
        leftOut++;
        continue;
      }
      if (leftOut > 0) {
        row(
            page,
            new Event(
                Event.Kind.REMARK, event.instance(), "", Words.count(leftOut, "more step"), 1));
        leftOut = 0;
      }
      row(page, event);
    }
    // It carries the lines on to the height of the other run.
    page.open("li", "class", "filler", "aria-hidden", true);
    drawLines(page);
    page.close().close();
  }

  private void row(Markup page, Event event) {
    String own = nameOf(event.instance());
    String style = event.kind().name().toLowerCase(Locale.ROOT).replace('_', '-');
    switch (event.kind()) {
      case STARTED -> lines.put(own, "line begins");
      case CRASHED, ENDED -> lines.put(own, "line ends");
      default -> lines.putIfAbsent(own, "line");
    }

    page.open("li", "class", style);
    drawLines(page);
    if (event.other().isEmpty()) {
      note(page, event, place(own));
    } else {
      message(page, event, place(own), place(event.other()));
    }
    page.close();
    switch (event.kind()) {
      case CRASHED, ENDED -> lines.remove(own);
      case FROZE -> lines.put(own, "line frozen");
      case STARTED, WOKE -> lines.put(own, "line");
      default -> {}
    }
  }

  /** A short one is centred on its lane, and a fault that needs a sentence spans them all. */
  private static void note(Markup page, Event event, double x) {
    page.open(
        "span",
        "class",
        "pill",
        "style",
        "--at:" + percent(x) + "%;--room:" + percent(2 * Math.min(x, 100 - x)) + "%");
    text(page, event);
    page.close();
  }

  private static void message(Markup page, Event event, double own, double other) {
    boolean received =
        event.kind() == Event.Kind.RECEIVED || event.kind() == Event.Kind.RECEIVED_AGAIN;
    double left = Math.min(own, other);
    page.open("div", "class", "words", "style", "--at:" + percent(left) + "%").open("span");
    text(page, event);
    page.close().close();
    String place =
        "margin-left:" + percent(left) + "%;width:" + percent(Math.abs(own - other)) + "%";
    page.element(
        "div", "", "class", own > other == received ? "arrow right" : "arrow left", "style", place);
  }

  private static void text(Markup page, Event event) {
    if (event.kind() != Event.Kind.REMARK) {
      page.element("span", nameOf(event.instance()) + ": ", "class", "spoken");
    }
    page.text(event.label());
  }

  private void drawLines(Markup page) {
    for (String lane : lanes) {
      String style = lines.get(lane);
      if (style != null) {
        page.element("span", "", "class", style, "style", "left:" + percent(place(lane)) + "%");
      }
    }
  }

  private double place(String lane) {
    return 100 * (lanes.indexOf(lane) + 0.5) / lanes.size();
  }

  private static String percent(double number) {
    return String.format(Locale.ROOT, "%.2f", number);
  }

  private static String nameOf(int instance) {
    return instance == 0 ? "application" : "instance " + instance;
  }
}
