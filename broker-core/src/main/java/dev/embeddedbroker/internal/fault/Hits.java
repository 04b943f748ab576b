package dev.embeddedbroker.internal.fault;

import dev.embeddedbroker.internal.api.Call;
import dev.embeddedbroker.internal.api.Subject;
import dev.embeddedbroker.internal.shared.text.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** What one fault has hit. Of many hits it keeps the first, the latest and an even sample. */
public final class Hits {
  private static final int MOST = 64;
  private static final int MOST_NAMES = 3;

  private final List<Hit> kept = new ArrayList<>(1);
  private int stride = 1;

  /**
   * @param number counts from 1
   */
  public record Hit(int number, long at, String what) {}

  void add(Hit hit) {
    if (kept.size() == MOST) {
      stride *= 2;
    }
    kept.removeIf(each -> (each.number - 1) % stride != 0);
    kept.add(hit);
  }

  List<Hit> sample() {
    return List.copyOf(kept);
  }

  static String describe(Call<?, ?> call) {
    Subject subject = call.subject();
    List<String> about = new ArrayList<>();
    if (!subject.partitions().isEmpty()) {
      about.add(Words.partitions(subject.partitions()));
    }
    Stream.of(
            about.isEmpty() ? subject.topics() : Set.<String>of(),
            subject.groups(),
            subject.transactionalIds())
        .flatMap(Set::stream)
        .forEach(name -> about.add(Words.quoted(name)));
    return call.api()
        + " from "
        + Words.quoted(call.caller().clientId())
        + (about.isEmpty() ? "" : " about " + Words.some(about, MOST_NAMES));
  }
}
