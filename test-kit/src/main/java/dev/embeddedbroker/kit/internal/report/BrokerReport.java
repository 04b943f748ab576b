package dev.embeddedbroker.kit.internal.report;

/** Carries a report in a failure's suppressed throwables, which every runner prints. */
final class BrokerReport extends Exception {
  private static final long serialVersionUID = 1;

  BrokerReport(String text) {
    super(text, null, /* enableSuppression= */ false, /* writableStackTrace= */ false);
  }
}
