package dev.embeddedbroker.internal.journal;

import java.util.Set;

/** One request in the journal. It is written on arrival, and completed when the request ends. */
public final class Entry {
  private static final int FIXED_BYTES = 400;
  private static final int BYTES_PER_NAME = 80;

  final long sequence;
  final int weight;
  private RequestValue value;

  Entry(long sequence, RequestValue value) {
    this.sequence = sequence;
    this.value = value;
    RequestValue.Arrival arrival = value.arrival();
    this.weight =
        FIXED_BYTES
            + arrival.clientId().length()
            + BYTES_PER_NAME * arrival.partitions().size()
            + weigh(arrival.topics())
            + weigh(arrival.groups())
            + weigh(arrival.transactionalIds());
  }

  public RequestValue value() {
    return value;
  }

  void update(RequestValue newer) {
    value = newer;
  }

  private static int weigh(Set<String> names) {
    int bytes = 0;
    for (String name : names) {
      bytes += BYTES_PER_NAME + name.length();
    }
    return bytes;
  }
}
