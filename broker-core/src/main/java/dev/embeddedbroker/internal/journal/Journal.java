package dev.embeddedbroker.internal.journal;

import dev.embeddedbroker.Api;
import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.RecordedRequest;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The latest requests. Those that clients repeat without end, and those that met an error or a
 * fault, are bounded apart, so that neither kind pushes out the rest.
 */
public final class Journal {
  private final Shelf ordinary = new Shelf();
  private final Shelf ordinaryTrouble = new Shelf();
  private final Shelf repeated = new Shelf();
  private final Shelf repeatedTrouble = new Shelf();
  private long written;
  private long clearedAt;

  public Entry arrived(RequestValue.Arrival arrival) {
    Entry entry = new Entry(written++, new RequestValue(arrival, false, Set.of(), List.of()));
    (isRepeated(arrival.api()) ? repeated : ordinary).add(entry);
    return entry;
  }

  public void answered(Entry entry, Set<ErrorCode> errors) {
    RequestValue old = entry.value();
    update(entry, new RequestValue(old.arrival(), true, errors, old.faults()));
  }

  public void faultHit(Entry entry, String fault) {
    RequestValue old = entry.value();
    List<String> faults = Stream.concat(old.faults().stream(), Stream.of(fault)).toList();
    update(entry, new RequestValue(old.arrival(), old.answered(), old.errors(), faults));
  }

  /** A copy, in order of arrival. */
  public List<RecordedRequest> requests() {
    SortedMap<Long, RecordedRequest> bySequence = new TreeMap<>();
    for (Shelf shelf : shelves()) {
      shelf.entries().forEach(entry -> bySequence.put(entry.sequence, entry.value()));
    }
    return List.copyOf(bySequence.values());
  }

  public void clear() {
    shelves().forEach(Shelf::clear);
    clearedAt = written;
  }

  private void update(Entry entry, RequestValue value) {
    // A fetch that has been parked since before a reset comes back if a new fault hits it.
    boolean unshelved = !entry.value().isTrouble();
    boolean current = entry.sequence >= clearedAt || !value.faults().isEmpty();
    if (value.isTrouble() && unshelved && current) {
      (isRepeated(value.api()) ? repeatedTrouble : ordinaryTrouble).add(entry);
    }
    entry.update(value);
  }

  private List<Shelf> shelves() {
    return List.of(ordinary, ordinaryTrouble, repeated, repeatedTrouble);
  }

  private static boolean isRepeated(Api api) {
    return api == Api.FETCH
        || api == Api.HEARTBEAT
        || api == Api.CONSUMER_GROUP_HEARTBEAT
        || api == Api.SHARE_FETCH
        || api == Api.SHARE_GROUP_HEARTBEAT
        || api == Api.STREAMS_GROUP_HEARTBEAT;
  }
}
