package dev.embeddedbroker.internal.page;

/** Draws lanes from top to bottom along one time axis. */
final class Canvas {
  static final double WIDTH = 1060;
  static final double LEFT = 170;
  static final double RIGHT = WIDTH - 14;
  private static final double LETTER = 6.8;
  private static final double LINE = 14;

  final Markup svg = new Markup();
  final TimeAxis axis;

  /** The top of what is drawn next. */
  double y;

  private double lastLabelAt = -LINE;

  Canvas(TimeAxis axis) {
    this.axis = axis;
  }

  void heading(String title) {
    y += 8;
    svg.element("line", "", "class", "rule", "x1", 0, "x2", WIDTH, "y1", y, "y2", y);
    svg.element("text", title, "class", "heading", "x", 0, "y", y + 15);
    y += 24;
  }

  /** Thin lanes get a label only where there is room for one. */
  void label(String text, double height) {
    if (y - lastLabelAt >= LINE) {
      lastLabelAt = y;
      svg.open("text", "class", "label", "x", LEFT - 10, "y", y + height / 2 + 4)
          .text(shortened(text, LEFT - 10))
          .element("title", text)
          .close();
    }
  }

  /** A bar in the present lane, with a caption if that fits. */
  void bar(String style, long from, long until, double height, String caption, String tip) {
    if (until < axis.start()) {
      return;
    }
    double x = axis.place(from);
    double width = Math.max(1.5, axis.place(until) - x);
    double margin = height >= 8 ? 1.5 : 0;
    svg.shape(
        "rect",
        tip,
        "class",
        style,
        "x",
        x,
        "y",
        y + margin,
        "width",
        width,
        "height",
        height - 2 * margin);
    if (height >= LINE && !caption.isEmpty() && fits(caption, from, until)) {
      svg.element(
          "text",
          caption,
          "class",
          "on " + style.split(" ", 2)[0] + "-text",
          "x",
          x + 5,
          "y",
          y + height / 2 + 4);
    }
  }

  boolean fits(String caption, long from, long until) {
    return caption.length() * LETTER + 10 < axis.place(until) - axis.place(from);
  }

  void diamond(String style, long time, double height, String tip) {
    double radius = Math.max(3.5, Math.min(7, height / 2.6));
    String r = Markup.round(radius);
    String top = Markup.round(axis.place(time)) + " " + Markup.round(y + height / 2 - radius);
    svg.shape(
        "path",
        tip,
        "class",
        style,
        "d",
        "M" + top + "l" + r + " " + r + " -" + r + " " + r + " -" + r + " -" + r + "z");
  }

  /** Words after a time. */
  void note(String text, long time, double height) {
    double x = axis.place(time) + 10;
    svg.element(
        "text", shortened(text, WIDTH - x), "class", "note", "x", x, "y", y + height / 2 + 4);
  }

  /** Words beside a span: near its start if they fit there, and else where there is more room. */
  void aside(String text, long from, long until, double height) {
    double x = axis.place(from) - 10;
    double needed = text.length() * LETTER;
    boolean wide = axis.place(until) - x > 80;
    if (!(wide && x - LEFT >= needed) && RIGHT - axis.place(until) >= Math.min(needed, x - LEFT)) {
      note(text, until, height);
    } else {
      svg.element(
          "text",
          shortened(text, x - LEFT),
          "class",
          "note before",
          "x",
          x,
          "y",
          y + height / 2 + 4);
    }
  }

  /** The ends of a name tell most, so its middle goes. */
  private static String shortened(String text, double width) {
    int room = Math.max(3, (int) (width / LETTER));
    int length = text.codePointCount(0, text.length());
    return length <= room
        ? text
        : text.substring(0, text.offsetByCodePoints(0, room / 2))
            + "\u2026"
            + text.substring(text.offsetByCodePoints(0, length - (room - 1) / 2));
  }
}
