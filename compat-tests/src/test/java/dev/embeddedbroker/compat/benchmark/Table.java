package dev.embeddedbroker.compat.benchmark;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The results, as Markdown. */
final class Table {
  private final Map<String, List<String>> rowsByHeader = new LinkedHashMap<>();

  /** Compares two times by their medians. A reach of 0 is none. */
  void faster(String work, Series ours, Series theirs, double reach) {
    double ratio = theirs.median() / ours.median();
    compare(
        work,
        millis(ours),
        millis(theirs),
        ratio >= 1 ? number(ratio) + " times faster" : number(1 / ratio) + " times slower",
        reach == 0 ? "" : reach == 1 ? "faster" : number(reach) + " times",
        ratio >= reach);
  }

  /** Adds a row beside Kafka, unless its name says otherwise. The reach may be empty. */
  void compare(String work, String ours, String theirs, String ratio, String reach, boolean holds) {
    row(
        "Work | This broker | Kafka | Ratio | Reach | Holds",
        work,
        ours,
        theirs,
        ratio,
        reach,
        reach.isEmpty() ? "" : verdict(holds));
  }

  void row(String header, String... cells) {
    rowsByHeader
        .computeIfAbsent(header, absent -> new ArrayList<>())
        .add(String.join(" | ", cells));
  }

  static String verdict(boolean holds) {
    return holds ? "yes" : "**no**";
  }

  static String millis(Series series) {
    return number(series.median()) + " ms (p99 " + number(series.p99()) + ")";
  }

  /** Three significant digits. */
  static String number(double value) {
    java.text.NumberFormat format = java.text.NumberFormat.getInstance(Locale.US);
    format.setMaximumFractionDigits(3);
    return format.format(new java.math.BigDecimal(value).round(new java.math.MathContext(3)));
  }

  @Override
  public String toString() {
    StringBuilder text = new StringBuilder();
    rowsByHeader.forEach(
        (header, rows) -> {
          text.append("\n| ").append(header).append(" |\n|");
          text.append("---|".repeat(header.split("\\|").length)).append('\n');
          rows.forEach(row -> text.append("| ").append(row).append(" |\n"));
        });
    return text.toString();
  }
}
