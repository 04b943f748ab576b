package dev.embeddedbroker.compat.benchmark;

import java.util.EnumMap;
import java.util.Map;

/** What the rows of one run share: the table, and a JVM for each contender that stays warm. */
final class Bench implements AutoCloseable {
  final Table table = new Table();
  private final Map<Contender, Jvm> warm = new EnumMap<>(Contender.class);

  Jvm jvmOf(Contender contender) {
    return warm.computeIfAbsent(contender, absent -> new Jvm());
  }

  /** Waits out the compiling and collecting that one turn leaves, so that the next does not pay. */
  void settle() {
    warm.values().forEach(Jvm::awaitQuiet);
  }

  @Override
  public void close() {
    warm.values().forEach(Jvm::close);
  }
}
