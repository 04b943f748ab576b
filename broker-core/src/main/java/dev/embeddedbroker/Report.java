package dev.embeddedbroker;

/**
 * An account of a broker at one moment, for a person to read. Its wording and layout may change in
 * any release. Neither form holds the passwords, keys or tokens that clients log in with.
 */
public interface Report {
  /**
   * Returns a short text: hints at likely mistakes, topics and their end offsets, groups with their
   * members, lag and latest rebalances, open transactions, errors returned, and faults.
   */
  String text();

  /**
   * Returns a page that needs no other file, script or network. It adds to the text a timeline of
   * each group and the last few records of each topic.
   */
  String html();
}
