package dev.embeddedbroker.internal.page;

import dev.embeddedbroker.Report;
import dev.embeddedbroker.internal.report.Facts;
import dev.embeddedbroker.internal.report.TextReport;

/** An immutable {@link Report}. */
public record ReportValue(String text, String html) implements Report {
  public static Report of(Facts facts) {
    return new ReportValue(TextReport.of(facts), HtmlReport.of(facts));
  }

  @Override
  public String toString() {
    return text;
  }
}
