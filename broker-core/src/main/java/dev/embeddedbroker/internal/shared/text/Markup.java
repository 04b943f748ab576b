package dev.embeddedbroker.internal.shared.text;

import java.util.ArrayDeque;

/** Writes HTML and SVG. Tags and attribute names are ours; every text and value is escaped. */
public final class Markup {
  private final StringBuilder out = new StringBuilder();
  private final ArrayDeque<String> open = new ArrayDeque<>();

  /** Attributes are pairs of name and value. */
  public Markup open(String tag, Object... attributes) {
    out.append('<').append(tag);
    for (int i = 0; i < attributes.length; i += 2) {
      out.append(' ').append(attributes[i]).append("=\"");
      text(attributes[i + 1].toString());
      out.append('"');
    }
    out.append('>');
    open.push(tag);
    return this;
  }

  public Markup close() {
    out.append("</").append(open.pop()).append('>');
    return this;
  }

  public Markup element(String tag, String text, Object... attributes) {
    return open(tag, attributes).text(text).close();
  }

  public Markup text(String text) {
    for (int i = 0; i < text.length(); i++) {
      char next = text.charAt(i);
      switch (next) {
        case '<' -> out.append("&lt;");
        case '>' -> out.append("&gt;");
        case '&' -> out.append("&amp;");
        case '"' -> out.append("&quot;");
        case '\'' -> out.append("&#39;");
        default -> out.append(next);
      }
    }
    return this;
  }

  public Markup append(Markup other) {
    out.append(other.out);
    return this;
  }

  public static String round(double number) {
    return Double.toString(Math.round(number * 100) / 100.0);
  }

  @Override
  public String toString() {
    return out.toString();
  }
}
