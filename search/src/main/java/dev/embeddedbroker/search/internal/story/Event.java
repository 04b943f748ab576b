package dev.embeddedbroker.search.internal.story;

import dev.embeddedbroker.internal.shared.text.Words;

/**
 * One line in the story of a record.
 *
 * @param instance who acted; 0 for a client that the search did not start
 * @param other whom it talked to: {@link #KAFKA}, {@link #DATABASE}, a service, or empty for nobody
 * @param text what it did, to follow its name
 * @param times how many like steps the line stands for
 * @param among how many records those steps may have been for
 */
public record Event(Kind kind, int instance, String other, String text, int times, int among) {
  public static final String KAFKA = "Kafka";
  public static final String DATABASE = "database";

  /** What sort of line it is. */
  public enum Kind {
    RECEIVED,
    RECEIVED_AGAIN,
    SENT,
    SENT_AGAIN,
    /** A step that had no effect, or none yet. */
    IN_VAIN,
    /** A consumer began to read behind the record. */
    SKIPPED,
    FAULT,
    /** A fault that ends its instance. */
    CRASHED,
    /** A fault that stops its instance for a while. */
    FROZE,
    STARTED,
    WOKE,
    ENDED,
    REMARK
  }

  public Event(Kind kind, int instance, String other, String text, int times) {
    this(kind, instance, other, text, times, 1);
  }

  /** Whether two runs agree on it. Batches and the numbers of instances may differ. */
  public boolean isLike(Event event) {
    return kind == event.kind
        && other.equals(event.other)
        && unnamed(text).equals(unnamed(event.text));
  }

  public String label() {
    return text
        + (times == 1 ? "" : ", " + Words.count(times, "time"))
        + (among <= 1 ? "" : " for " + Words.count(among, "record"));
  }

  Event onceMore(int records) {
    return new Event(kind, instance, other, text, times + 1, records);
  }

  // Keys, groups and topics may be new in each run.
  private static String unnamed(String text) {
    return text.replaceAll("\"[^\"]*\"|\\S+@\\d+", "");
  }
}
