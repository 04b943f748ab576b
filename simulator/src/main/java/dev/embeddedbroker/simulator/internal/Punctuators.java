package dev.embeddedbroker.simulator.internal;

import static dev.embeddedbroker.simulator.internal.KafkaClients.call;
import static dev.embeddedbroker.simulator.internal.KafkaClients.field;

import dev.embeddedbroker.simulator.internal.boot.Alarm;
import dev.embeddedbroker.simulator.internal.boot.Clients;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** The wall-clock punctuators of Kafka Streams, whose times a stream thread keeps for itself. */
final class Punctuators {
  private static final String PLACE = "The punctuator of ";

  /** One that is this late belongs to an application that is paused or stuck. */
  private static final long LATEST_NANOS = TimeUnit.MINUTES.toNanos(1);

  /** Streams makes a new schedule for each turn. */
  private record Turn(Object schedule, Alarm alarm) {}

  private Punctuators() {}

  static List<Alarm> pending() {
    return turns().stream().map(Turn::alarm).toList();
  }

  static boolean has(Alarm alarm) {
    return alarm.place.startsWith(PLACE);
  }

  /** A stream thread looks at the clock only between its polls. */
  static void awaitOverdue() throws InterruptedException {
    long now = System.nanoTime();
    List<Turn> overdue = turns().stream().filter(turn -> turn.alarm.due - now <= 0).toList();
    for (long pause = 1;
        System.nanoTime() - now < LATEST_NANOS && isAnyPending(overdue);
        pause *= 2) {
      TimeUnit.MILLISECONDS.sleep(pause);
    }
  }

  private static boolean isAnyPending(List<Turn> earlier) {
    return turns().stream()
        .anyMatch(turn -> earlier.stream().anyMatch(each -> each.schedule == turn.schedule));
  }

  private static List<Turn> turns() {
    List<Turn> turns = new ArrayList<>();
    for (Object task : Clients.streamTasks()) {
      if (call(task, "state").toString().equals("RUNNING")) {
        addTurnsOf(task, turns);
      }
    }
    return turns;
  }

  private static void addTurnsOf(Object task, List<Turn> turns) {
    long date = (long) call(field(task, "time"), "milliseconds");
    long now = System.nanoTime();
    // Without the queue's lock, which a punctuator holds for as long as it blocks.
    Object queue = field(field(task, "systemTimePunctuationQueue"), "pq");
    for (Object schedule : ((Collection<?>) queue).toArray()) {
      if (schedule != null && !(boolean) field(schedule, "isCancelled")) {
        long left = TimeUnit.MILLISECONDS.toNanos((long) field(schedule, "timestamp") - date);
        long period = TimeUnit.MILLISECONDS.toNanos((long) field(schedule, "interval"));
        String place = PLACE + call(call(schedule, "node"), "name") + " every " + period;
        if (left > -LATEST_NANOS && left < Long.MAX_VALUE / 2) {
          turns.add(new Turn(schedule, new Alarm(place, now + left, period, true)));
        }
      }
    }
  }
}
