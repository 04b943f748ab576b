package dev.embeddedbroker.compat.benchmark;

/** The rows about this broker alone. */
final class FootprintRows {
  private FootprintRows() {}

  static void idle(Bench bench) {
    try (Jvm small = new Jvm("-Xmx512m", "-XX:+UseSerialGC")) {
      Readings idle = small.ask("idle");
      double threads = idle.of("threads").median();
      double heap = idle.of("heap").median();
      double cpu = idle.of("cpu").median();
      row(bench, "Threads of an idle broker", Table.number(threads), "1", threads == 1);
      row(
          bench,
          "Heap of an idle broker, with 200 at once in 512 MB",
          Table.number(heap / 1000) + " KB",
          "under 1 MB",
          heap < 1e6);
      row(bench, "CPU time of all 200 in 2 s", Table.number(cpu) + " ms", "none", cpu == 0);
    }
    try (Jvm jvm = new Jvm("-Xmx2g", "-XX:+UseSerialGC")) {
      stored(bench, "100-byte records, batched", jvm.ask("stored", 100, true));
      stored(bench, "1 KB records, one in a batch", jvm.ask("stored", 1024, false));
      stored(bench, "100-byte records, one in a batch", jvm.ask("stored", 100, false));
    }
  }

  static void growth(Bench bench) {
    try (Jvm jvm = new Jvm()) {
      for (Growth growth : Growth.values()) {
        Readings small = new Readings();
        Readings large = new Readings();
        jvm.ask("growth", growth, 10 * growth.size);
        for (int round = 0; round < 7; round++) {
          small.addAll(jvm.ask("growth", growth, growth.size));
          large.addAll(jvm.ask("growth", growth, 10 * growth.size));
        }
        double before = small.of("each").median();
        double after = large.of("each").median();
        bench.table.row(
            "The broker's CPU time for each | Count | At that | At ten times | Ratio | Flat (at most 1.5)",
            growth.description,
            Table.number(growth.size),
            Table.number(before) + " µs",
            Table.number(after) + " µs",
            Table.number(after / before),
            Table.verdict(after / before <= 1.5));
      }
    }
  }

  private static void stored(Bench bench, String what, Readings readings) {
    double ratio = readings.of("ratio").median();
    row(
        bench,
        "Heap for each byte of batch: " + what,
        Table.number(ratio),
        "at most 1.2",
        ratio <= 1.2);
  }

  private static void row(Bench bench, String what, String value, String reach, boolean holds) {
    bench.table.row(
        "Footprint | This broker | Reach | Holds", what, value, reach, Table.verdict(holds));
  }
}
