package dev.embeddedbroker.kit.internal.search;

import dev.embeddedbroker.internal.schedule.Schedule;
import dev.embeddedbroker.internal.schedule.Sighting;
import dev.embeddedbroker.internal.schedule.Sighting.Trait;
import dev.embeddedbroker.internal.schedule.Step;
import dev.embeddedbroker.internal.schedule.Strike;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Lists the faults that could strike the steps of a run, with the likeliest killers first. */
final class Planner {
  // The last step of a kind is tried after the best faults at the first, and the others after all.
  private static final int LAST_STEP = 9;
  // In the middle of a backlog, an application is at another partition and has commits behind it.
  private static final int MIDDLE_STEP = 15;
  private static final int OTHER_STEP = 40;

  // A producer that gives up this soon has been tuned, and may not outlast a longer outage.
  private static final int SHORT_TIMEOUT_MILLIS = 5000;

  private static final List<Kind> KINDS =
      List.of(
          when("crash after write", Trait.OF_AN_INSTANCE),
          when("crash after commit", Trait.OF_AN_INSTANCE),
          when("disconnect after write"),
          when("stall-and-crash before write", Trait.OF_AN_INSTANCE),
          when("evict before commit", Trait.IN_A_GROUP),
          when("crash-leader before write", Trait.REPLICATED),
          when("error:NOT_LEADER_OR_FOLLOWER before write"),
          when("crash before commit", Trait.OF_AN_INSTANCE),
          when("error:COORDINATOR_LOAD_IN_PROGRESS before commit"),
          when("crash after end-transaction", Trait.OF_AN_INSTANCE),
          when("crash before end-transaction", Trait.OF_AN_INSTANCE),
          when("zombie before write", Trait.OF_AN_INSTANCE),
          when("crash after read", Trait.OF_AN_INSTANCE),
          when("rival before write", Trait.OPEN_TO_RIVALS),
          when("rival after read", Trait.OPEN_TO_RIVALS),
          when("zombie before end-transaction", Trait.OF_AN_INSTANCE),
          when("error:REQUEST_TIMED_OUT after write", Trait.ACKS_ALL),
          when("disconnect before write"),
          when("disconnect after commit"),
          when("disconnect after end-transaction"),
          when("error:NOT_COORDINATOR before commit"),
          when("outage:1s before write"),
          when("evict before write", Trait.IN_A_GROUP),
          when("evict after read", Trait.IN_A_GROUP),
          when("zombie before commit", Trait.OF_AN_INSTANCE),
          when("error:NOT_ENOUGH_REPLICAS before write", Trait.ACKS_ALL),
          when("outage:1s before commit"),
          when("rival before commit", Trait.OPEN_TO_RIVALS),
          when("move-leader before write", Trait.REPLICATED),
          when("move-coordinator before commit", Trait.REPLICATED),
          when("move-coordinator before end-transaction", Trait.REPLICATED),
          when("move-leader after read", Trait.REPLICATED),
          when("disconnect after read"),
          when("disconnect after join"),
          when("crash after join", Trait.OF_AN_INSTANCE));

  private record Kind(Strike strike, List<Trait> needs) {}

  /** A lower rank is tried sooner. */
  record Candidate(Schedule schedule, int rank) {}

  private final Set<Strike.Type> excluded;

  Planner(Set<Strike.Type> excluded) {
    this.excluded = excluded;
  }

  List<Candidate> singles(List<Sighting> sightings) {
    Map<Step, List<Sighting>> alike =
        sightings.stream()
            .collect(
                Collectors.groupingBy(
                    each -> each.step().at(0), LinkedHashMap::new, Collectors.toList()));
    List<Candidate> found = new ArrayList<>();
    for (List<Sighting> series : alike.values()) {
      for (int index = 0; index < series.size(); index++) {
        Sighting seen = series.get(index);
        boolean last = index > 0 && index == series.size() - 1;
        add(
            found,
            seen,
            last ? seen.step().at(seen.lastOrdinal()) : seen.step(),
            last
                ? LAST_STEP
                : index > 0 && index == series.size() / 2 ? MIDDLE_STEP : index * OTHER_STEP);
      }
    }
    found.sort(Comparator.comparingInt(Candidate::rank));
    return found;
  }

  /** A fault, and then another while the application recovers from it. */
  List<Candidate> pairs(Candidate first, List<Sighting> recovery) {
    Strike strike = first.schedule.strikes().get(0);
    return singles(recovery).stream()
        .filter(second -> second.rank < OTHER_STEP)
        .map(
            second ->
                new Candidate(
                    Schedule.of(strike, second.schedule.strikes().get(0)),
                    first.rank + second.rank))
        .toList();
  }

  private void add(List<Candidate> found, Sighting seen, Step step, int handicap) {
    for (int rank = 0; rank < KINDS.size(); rank++) {
      Kind kind = KINDS.get(rank);
      if (kind.strike.step().kind() == step.kind()
          && seen.traits().containsAll(kind.needs)
          && !excluded.contains(kind.strike.type())) {
        found.add(new Candidate(Schedule.of(fitted(kind.strike.at(step), seen)), rank + handicap));
      }
    }
  }

  private static Strike fitted(Strike strike, Sighting seen) {
    int timeout = seen.timeoutMillis();
    return strike.type() == Strike.Type.OUTAGE && timeout > 0 && timeout <= SHORT_TIMEOUT_MILLIS
        ? new Strike(
            strike.type(), Integer.toString(2 * timeout / 1000 + 2), strike.after(), strike.step())
        : strike;
  }

  private static Kind when(String text, Trait... needs) {
    return new Kind(
        Schedule.parse(text + (text.endsWith("end-transaction") ? "#1" : ":any#1"))
            .strikes()
            .get(0),
        List.of(needs));
  }
}
