package dev.embeddedbroker.search.internal.story;

import dev.embeddedbroker.internal.hooks.RecordRef;
import dev.embeddedbroker.internal.shared.text.Words;
import java.util.List;
import java.util.Optional;

/**
 * The record that a finding is about, and the evidence for that.
 *
 * @param record an input, or what the application wrote if it reads nothing
 * @param usual the same record in the run with no fault
 * @param named whether the failure's message names it
 * @param counts how often its key is in each topic that the application wrote
 * @param reads how often it was delivered
 */
public record Suspect(
    RecordRef record,
    RecordRef usual,
    boolean named,
    List<Count> counts,
    int reads,
    int usualReads) {

  /** How many records of a topic have the key, with the fault and with none. */
  public record Count(String topic, int now, int usual) {}

  public Optional<Count> difference() {
    return counts.stream().filter(count -> count.now != count.usual).findFirst();
  }

  /** Such as {@code record "42"}. */
  public String name() {
    return nameOf(record);
  }

  /** Why this record and no other, as a sentence. */
  public String evidence() {
    if (named) {
      return "The failure names this record.";
    }
    if (difference().isPresent()) {
      return "The output with its key differs from that of a run with no fault.";
    }
    return reads != usualReads
        ? "It was delivered " + times(reads) + ", and " + times(usualReads) + " with no fault."
        : "Nothing singles one record out, so this is one that was near the fault.";
  }

  public static String times(int count) {
    return count == 1 ? "once" : count == 2 ? "twice" : count + " times";
  }

  static String nameOf(RecordRef record) {
    String key = record.key();
    return "record " + (key == null ? record.toString() : Words.quoted(key));
  }
}
