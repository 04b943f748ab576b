package dev.embeddedbroker.compat.benchmark;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Measures this broker beside Spring's embedded Kafka and Testcontainers, and prints a table. The
 * arguments name the parts to run; see docs/performance.md.
 */
public final class Benchmark {
  private Benchmark() {}

  public static void main(String[] args) {
    Map<String, java.util.function.Consumer<Bench>> parts = new LinkedHashMap<>();
    parts.put("cycle", LifecycleRows::warmCycle);
    parts.put("start-stop", LifecycleRows::startAndStop);
    parts.put("throughput", TrafficRows::throughput);
    parts.put("latency", TrafficRows::latency);
    parts.put("cold", LifecycleRows::freshJvm);
    parts.put("group", TrafficRows::largeGroup);
    parts.put("consumers", TrafficRows::realConsumers);
    parts.put("idle", FootprintRows::idle);
    parts.put("growth", FootprintRows::growth);
    parts.put("container", LifecycleRows::container);

    List<String> chosen = List.of(String.join(",", args).split(","));
    if (chosen.equals(List.of("all")) || args.length == 0) {
      chosen = List.copyOf(parts.keySet());
    }
    for (String name : chosen) {
      if (!parts.containsKey(name)) {
        System.err.println(
            "There are no rows named \"" + name + "\". Choose from " + parts.keySet());
        System.exit(2);
      }
    }
    System.out.printf(
        "%d cores, %s %s, JDK %s%n",
        Runtime.getRuntime().availableProcessors(),
        System.getProperty("os.name"),
        System.getProperty("os.arch"),
        Runtime.version());
    Bench bench = new Bench();
    try (bench) {
      for (String name : chosen) {
        long start = System.nanoTime();
        parts.get(name).accept(bench);
        System.out.printf(
            "Measured %s in %d s%n", name, (System.nanoTime() - start) / 1_000_000_000);
      }
    } finally {
      System.out.print(bench.table);
    }
  }
}
