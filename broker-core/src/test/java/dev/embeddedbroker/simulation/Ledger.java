package dev.embeddedbroker.simulation;

import java.util.HashMap;
import java.util.Map;

/**
 * What producers were told, which the logs must bear out. A record's value is {@code
 * transaction:number}.
 */
final class Ledger {
  final Map<Integer, Fate> fates = new HashMap<>();
  final Map<String, Place> acknowledged = new HashMap<>();

  enum Fate {
    /** Its producer has not asked to commit it, and may never. */
    NOT_COMMITTED,
    COMMIT_ASKED,
    COMMITTED
  }

  record Place(int partition, long offset) {}

  int begin() {
    fates.put(fates.size(), Fate.NOT_COMMITTED);
    return fates.size() - 1;
  }

  static int transactionOf(String value) {
    return Integer.parseInt(value.substring(0, value.indexOf(':')));
  }
}
