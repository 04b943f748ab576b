package dev.embeddedbroker.search.internal.story;

import dev.embeddedbroker.internal.hooks.RecordRef;
import dev.embeddedbroker.search.internal.trace.Output;
import dev.embeddedbroker.search.internal.trace.Trace;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A failing run beside one with no fault. It picks the record that has most evidence against it.
 */
public final class Comparison {
  private static final int MOST_OF_A_MESSAGE = 20_000;
  // A shorter number in a message is more likely a count than a key.
  private static final int LEAST_DIGITS = 4;

  final Ledger failed;
  final Ledger clean;

  private final String message;
  private final Set<Ledger.Position> struck;
  private final Optional<Suspect> suspect;

  private record Candidate(Suspect suspect, boolean placeNamed, int lastNamedAt) {}

  /** Takes the message of the failure. */
  public Comparison(Trace failed, Trace clean, String message) {
    this.failed = new Ledger(failed);
    this.clean = new Ledger(clean);
    this.message = message.substring(0, Math.min(message.length(), MOST_OF_A_MESSAGE));
    this.struck =
        failed.faults().stream()
            .flatMap(fault -> failed.steps().get(fault.stepIndex()).records().stream())
            .map(Ledger.Position::of)
            .collect(Collectors.toSet());
    this.suspect =
        candidates().stream()
            .max(
                Comparator.comparing(Candidate::placeNamed)
                    .thenComparing(each -> each.suspect.named())
                    .thenComparing(each -> harmTo(each.suspect).isPresent())
                    .thenComparing(each -> this.failed.wasSkipped(each.suspect.record()))
                    // An assertion that lists all keys ends with those that are wrong.
                    .thenComparing(
                        each ->
                            each.placeNamed || harmTo(each.suspect).isPresent()
                                ? 0
                                : each.lastNamedAt)
                    .thenComparing(each -> each.suspect.difference().isPresent())
                    .thenComparing(each -> each.suspect.reads() != each.suspect.usualReads())
                    .thenComparing(
                        each -> struck.contains(Ledger.Position.of(each.suspect.record()))))
            .map(Candidate::suspect);
  }

  /** Nothing if the run has no records to choose from. */
  public Optional<Suspect> suspect() {
    return suspect;
  }

  public List<Event> withTheFault() {
    return new Story(failed, suspect.map(Suspect::record).orElse(null), showsKeys()).events();
  }

  public List<Event> withNoFault() {
    return new Story(clean, suspect.map(Suspect::usual).orElse(null), showsKeys()).events();
  }

  /** The difference in the output, unless it may be a harmless one beside the real trouble. */
  public Optional<Suspect.Count> harm() {
    return suspect.flatMap(this::harmTo);
  }

  private Optional<Suspect.Count> harmTo(Suspect found) {
    // Where the work outside Kafka differs too, that may be what the test has noticed.
    boolean sameOutside = clean.outsideSteps().equals(failed.outsideSteps());
    boolean none = clean.outsideSteps().isEmpty();
    return found.counts().stream()
        .filter(count -> count.now() != count.usual())
        .filter(
            count ->
                ((found.named() || none) && count.now() == 0)
                    || (sameOutside && !none && count.now() < count.usual())
                    || Topics.isNamedIn(message, count.topic()))
        .findFirst();
  }

  /** Whether the application gives its output the keys of its input. */
  private boolean showsKeys() {
    return suspect.filter(found -> !found.counts().isEmpty()).isPresent();
  }

  private List<Candidate> candidates() {
    List<Output> inputs = failed.inputs();
    List<Output> usualInputs = clean.inputs();
    List<Candidate> all = new ArrayList<>();
    for (int index = 0; index < inputs.size(); index++) {
      RecordRef record = inputs.get(index).record();
      // Keys may be new in each run, and then so are the partitions.
      RecordRef byOrder = index < usualInputs.size() ? usualInputs.get(index).record() : record;
      List<RecordRef> sameKey = clean.inputsWith(record.key());
      RecordRef usual =
          sameKey.size() == 1 ? sameKey.get(0) : clean.inputAt(record).orElse(byOrder);
      all.add(candidate(inputs.get(index), usual));
    }
    if (inputs.isEmpty()) {
      Set<String> usualKeys = keysOf(clean.trace);
      Set<String> keys = keysOf(failed.trace);
      boolean keysLast = usualKeys.stream().anyMatch(keys::contains) || keys.isEmpty();
      Stream.concat(
              failed.trace.outputs().stream(),
              keysLast ? clean.trace.outputs().stream() : Stream.empty())
          .filter(output -> output.record().key() != null)
          .forEach(
              output ->
                  all.add(
                      candidate(
                          output, keysLast ? output.record() : firstOutput(output.record()))));
    }
    return all;
  }

  private RecordRef firstOutput(RecordRef like) {
    return clean.trace.outputs().stream()
        .map(Output::record)
        .filter(record -> record.topic().equals(like.topic()))
        .findFirst()
        .orElse(like);
  }

  private Candidate candidate(Output output, RecordRef usual) {
    RecordRef record = output.record();
    Map<String, Integer> now = failed.outputsWith(record.key());
    Map<String, Integer> before = clean.outputsWith(usual.key());
    // A test that failed halfway has not sent all of its input.
    boolean comparable =
        failed.inputsWith(record.key()).size() == clean.inputsWith(usual.key()).size();
    List<Suspect.Count> counts =
        Stream.concat(before.keySet().stream(), now.keySet().stream())
            .distinct()
            .filter(topic -> comparable)
            .map(
                topic ->
                    new Suspect.Count(
                        topic, now.getOrDefault(topic, 0), before.getOrDefault(topic, 0)))
            .toList();
    boolean placeNamed =
        lastMention(record.topic() + "-" + record.partition() + "@" + record.offset()) >= 0;
    int lastNamedAt =
        Math.max(lastMentionOfKey(record.key()), lastMentionIfTelling(output.value()));
    Suspect found =
        new Suspect(
            record,
            usual,
            placeNamed || lastNamedAt >= 0,
            counts,
            failed.readsOf(record).size(),
            clean.readsOf(usual).size());
    return new Candidate(found, placeNamed, lastNamedAt);
  }

  private int lastMentionOfKey(@Nullable String key) {
    return key == null
        ? -1
        : Math.max(
            lastMentionIfTelling(key),
            Math.max(lastMention("key " + key), lastMention('"' + key + '"')));
  }

  private int lastMentionIfTelling(@Nullable String text) {
    boolean telling =
        text != null
            && text.length() > 1
            && (text.length() >= LEAST_DIGITS || !text.chars().allMatch(Character::isDigit));
    return telling ? lastMention(Objects.requireNonNull(text)) : -1;
  }

  /** Where the message last has the text as a whole word, or -1. */
  private int lastMention(String text) {
    int last = -1;
    for (int at = message.indexOf(text); at >= 0; at = message.indexOf(text, at + 1)) {
      last = isInAWord(at - 1) || isInAWord(at + text.length()) ? last : at;
    }
    return last;
  }

  private boolean isInAWord(int index) {
    return index >= 0
        && index < message.length()
        && (Character.isLetterOrDigit(message.charAt(index))
            || "-_".indexOf(message.charAt(index)) >= 0);
  }

  private static Set<String> keysOf(Trace trace) {
    Set<String> keys = new HashSet<>();
    trace.outputs().stream()
        .map(output -> output.record().key())
        .filter(Objects::nonNull)
        .forEach(keys::add);
    return keys;
  }
}
