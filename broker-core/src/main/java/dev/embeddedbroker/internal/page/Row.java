package dev.embeddedbroker.internal.page;

import dev.embeddedbroker.internal.shared.text.Markup;
import dev.embeddedbroker.internal.shared.text.Words;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * One row of a timeline, of one lane or several thin ones. Places are in percent and the browser
 * fits the words, so it suits any width. It opens to list its tool tips, for those with no mouse.
 */
final class Row {
  static final int HEIGHT = 20;

  private static final double LEAST_ROOM = 10;
  private static final int KEPT_END = 5;
  private static final int MOST_LINES = 200;

  private final TimeAxis axis;
  private final String label;
  private final int lanes;
  private final Markup track = new Markup();
  private final List<Tip> tips = new ArrayList<>();

  private record Tip(long time, String text) {}

  Row(TimeAxis axis, String label, int lanes) {
    this.axis = axis;
    this.label = label;
    this.lanes = lanes;
    track.open("span", "class", "lane");
  }

  void nextLane() {
    track.close().open("span", "class", "lane");
  }

  /** The caption shows if it fits. */
  void bar(String style, long from, long until, String caption, String tip) {
    bar(style, from, until, until, caption, tip);
  }

  /** The caption shows if it can end by a time, such as that of a mark. */
  void bar(String style, long from, long captionUntil, long until, String caption, String tip) {
    if (until < axis.start()) {
      return;
    }
    tips.add(new Tip(from, tip));
    String clear =
        captionUntil < until
            ? ";padding-right:" + Markup.round(axis.place(until) - axis.place(captionUntil)) + "%"
            : "";
    track.open(
        "span", "class", "bar " + style, "style", span(axis, from, until) + clear, "title", tip);
    if (lanes == 1 && !caption.isEmpty()) {
      track.element("span", caption);
    }
    track.close();
  }

  void mark(String style, long time, String tip) {
    tips.add(new Tip(time, tip));
    if (time >= axis.start()) {
      track.element("span", "", "class", "mark " + style, "style", left(axis, time), "title", tip);
    }
  }

  /** Words beside a span, on the side that has more room. */
  void beside(String text, long from, long until) {
    if (axis.place(from) > TimeAxis.WIDTH - axis.place(until)) {
      track.element("span", text, "class", "note before", "style", span(axis, axis.start(), from));
    } else {
      after(text, until);
    }
  }

  void after(String text, long time) {
    if (lanes == 1 && TimeAxis.WIDTH - axis.place(time) > LEAST_ROOM) {
      track.element("span", text, "class", "note", "style", span(axis, time, axis.end()));
    }
  }

  /** Takes a key by which the live page knows the row from one report to the next. */
  void drawOn(Markup page, String key) {
    tips.sort(Comparator.comparingLong(Tip::time));
    draw(page, key, label, track.close(), lanes, tips.stream().map(Tip::text).toList());
  }

  static void draw(
      Markup page, String key, String label, Markup track, int lanes, List<String> lines) {
    int end =
        label.offsetByCodePoints(
            label.length(), -Math.min(KEPT_END, label.codePointCount(0, label.length())));
    String height = "--lane:" + Markup.round(Math.max(1, (double) HEIGHT / lanes)) + "px";
    page.open("details", "data-key", key).open("summary", "aria-label", label);
    page.open("span", "class", "label", "title", label)
        .element("span", label.substring(0, end))
        .element("span", label.substring(end))
        .close();
    page.open("span", "class", "track", "style", height, "aria-hidden", true).append(track).close();
    page.close().open("ul");
    Words.capped(lines, MOST_LINES).forEach(line -> page.element("li", line));
    page.close().close();
  }

  static String left(TimeAxis axis, long time) {
    return "left:" + Markup.round(axis.place(time)) + "%";
  }

  static String span(TimeAxis axis, long from, long until) {
    return left(axis, from) + ";width:" + Markup.round(axis.place(until) - axis.place(from)) + "%";
  }
}
