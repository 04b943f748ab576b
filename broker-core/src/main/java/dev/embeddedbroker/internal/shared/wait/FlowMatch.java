package dev.embeddedbroker.internal.shared.wait;

import dev.embeddedbroker.StoredRecord;
import dev.embeddedbroker.internal.shared.text.Words;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The inputs of a flow, each with the outputs that belong to it. */
final class FlowMatch {
  private final Map<Object, Entry> byId = new LinkedHashMap<>();
  private final List<Entry> inOrderOfOutput = new ArrayList<>();

  record Entry(int index, StoredRecord input, List<StoredRecord> outputs) {}

  /** What tells records apart. */
  record Ids(
      Function<? super StoredRecord, ?> ofInput, Function<? super StoredRecord, ?> ofOutput) {
    static Ids usualFor(List<StoredRecord> inputs, List<StoredRecord> outputs) {
      Function<StoredRecord, Object> key = record -> comparable(record.key());
      if (inputs.stream().allMatch(input -> input.key() != null)
          && inputs.stream().map(key).distinct().count() == inputs.size()) {
        return new Ids(key, key);
      }
      Function<StoredRecord, Object> whole =
          record -> List.of(comparable(record.key()), comparable(record.value()));
      Set<Object> known = inputs.stream().map(whole).collect(Collectors.toSet());
      if (known.size() < inputs.size()
          || (!outputs.isEmpty() && outputs.stream().map(whole).noneMatch(known::contains))) {
        throw new IllegalStateException(
            "The outputs cannot be matched to the records of "
                + Words.quoted(inputs.get(0).topic())
                + ": keys are missing or repeated there, and the values do not tell. Call matchedBy"
                + " with an id that both sides have");
      }
      return new Ids(whole, whole);
    }
  }

  FlowMatch(List<StoredRecord> inputs, List<StoredRecord> outputs, Ids ids) {
    for (StoredRecord input : inputs) {
      Entry earlier =
          byId.put(
              comparable(ids.ofInput.apply(input)),
              new Entry(byId.size(), input, new ArrayList<>()));
      if (earlier != null) {
        throw new IllegalStateException(
            "matchedBy gives two inputs the same id: "
                + RecordMatches.brief(earlier.input)
                + " and "
                + RecordMatches.brief(input));
      }
    }
    for (StoredRecord output : outputs) {
      Entry entry = byId.get(comparable(ids.ofOutput.apply(output)));
      if (entry != null) {
        if (entry.outputs.isEmpty()) {
          inOrderOfOutput.add(entry);
        }
        entry.outputs.add(output);
      }
    }
  }

  boolean hasInputs() {
    return !byId.isEmpty();
  }

  /** Whether there are inputs, and each has come out. */
  boolean isComplete() {
    return hasInputs() && inOrderOfOutput.size() == byId.size();
  }

  int cameOut() {
    return inOrderOfOutput.size();
  }

  List<String> lost() {
    return byId.values().stream()
        .filter(entry -> entry.outputs.isEmpty())
        .map(entry -> RecordMatches.brief(entry.input))
        .toList();
  }

  List<String> repeated() {
    return byId.values().stream()
        .filter(entry -> entry.outputs.size() > 1)
        .map(
            entry ->
                RecordMatches.brief(entry.input) + " came out " + entry.outputs.size() + " times")
        .toList();
  }

  boolean anyKeyRepeats() {
    return byId.values().stream().map(FlowMatch::lane).distinct().count() < byId.size();
  }

  List<String> overtaken() {
    Map<Object, Entry> latest = new HashMap<>();
    List<String> found = new ArrayList<>();
    for (Entry entry : inOrderOfOutput) {
      // Consumers see no order between topics.
      Object lane = List.of(lane(entry), entry.outputs.get(0).topic());
      Entry ahead = latest.get(lane);
      if (ahead != null && ahead.index > entry.index) {
        found.add(
            RecordMatches.brief(entry.input)
                + " came out after "
                + RecordMatches.brief(ahead.input));
      } else {
        latest.put(lane, entry);
      }
    }
    return found;
  }

  // Kafka orders a key's records only within a partition.
  private static Object lane(Entry entry) {
    return List.of(entry.input.partition(), comparable(entry.input.key()));
  }

  private static Object comparable(@Nullable Object id) {
    return id instanceof byte[] bytes ? ByteBuffer.wrap(bytes) : Optional.ofNullable(id);
  }
}
