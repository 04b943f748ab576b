package dev.embeddedbroker;

/**
 * An account of a broker at one moment, for a person to read. Its wording and layout may change in
 * any release. Neither form holds the passwords, keys or tokens that clients log in with.
 */
public interface Report {
  /**
   * Returns a short text: hints at likely mistakes, topics and their end offsets, groups with their
   * members, lag and latest rebalances, open transactions, errors returned, and faults.
   *
   * <p>The text shows no records. Unless a fault met the request, it leaves out the errors of a
   * healthy client: {@code MEMBER_ID_REQUIRED}, {@code CONCURRENT_TRANSACTIONS}, a lost fetch
   * session, {@code REBALANCE_IN_PROGRESS} except to a commit, {@code STALE_MEMBER_EPOCH} to
   * OffsetFetch, {@code UNSUPPORTED_VERSION} to ApiVersions, and a Metadata request's unknown topic
   * that exists by now.
   *
   * <p>A hint calls a topic misspelt only if its name is one letter, one swap, or case and
   * separators away from another. Names that differ in a number or a short tag are never matched,
   * nor are two topics that were both created on purpose.
   */
  String text();

  /**
   * Returns a page that needs no other file, script or network. It adds to the text a timeline of
   * each group and the last few records of each topic.
   *
   * <p>The page shows the last 10 records of each topic, with keys and headers, cut to 250
   * characters. Names and contents are escaped, and bytes that are not text show in hex. With more
   * than 24 members or partitions, several share a row. Of more than 64 hits of a fault it keeps an
   * even sample.
   *
   * <p>The lag curve is worked out afterwards from the log and a sample of the commits, so it lacks
   * records that have since been deleted, compacted or aborted. A share group has none.
   */
  String html();
}
