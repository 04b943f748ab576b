package dev.embeddedbroker.compat.benchmark;

import static dev.embeddedbroker.compat.benchmark.Contender.EMBEDDED;
import static dev.embeddedbroker.compat.benchmark.Contender.SPRING;

import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The rows in which clients in one JVM load a broker in another, so that CPU time tells them apart.
 */
final class TrafficRows {
  private static final List<Contender> BOTH = List.of(EMBEDDED, SPRING);

  private TrafficRows() {}

  static void throughput(Bench bench) {
    Readings all = new Readings();
    try (Jvm clients = new Jvm()) {
      for (int round = -2; round < 3; round++) {
        for (Contender contender : BOTH) {
          try (Served broker = new Served(bench, contender, 1)) {
            for (String tool : List.of("produce", "consume", "consume", "consume")) {
              bench.settle();
              double brokerBefore = broker.jvm.cpuMillis();
              double clientBefore = clients.cpuMillis();
              double rate = clients.ask(tool, broker.address).of("rate").median();
              Readings kept = round < 0 ? new Readings() : all;
              kept.add(tool + contender, rate);
              kept.add(tool + contender + "broker", broker.jvm.cpuMillis() - brokerBefore);
              kept.add(tool + contender + "client", clients.cpuMillis() - clientBefore);
            }
          }
        }
      }
    }
    rates(bench.table, "Produce", all, "produce");
    rates(bench.table, "Consume", all, "consume");
  }

  static void latency(Bench bench) {
    Map<Contender, Readings> all = Map.of(EMBEDDED, new Readings(), SPRING, new Readings());
    try (Jvm clients = new Jvm();
        Served embedded = new Served(bench, EMBEDDED, 1);
        Served spring = new Served(bench, SPRING, 1)) {
      clients.ask("latency", embedded.address, 15_000);
      clients.ask("latency", spring.address, 15_000);
      for (int round = 0; round < 5; round++) {
        for (Served broker : List.of(embedded, spring)) {
          bench.settle();
          clients.awaitQuiet();
          all.get(broker == embedded ? EMBEDDED : SPRING)
              .addAll(clients.ask("latency", broker.address, 2_000));
        }
      }
    }
    Series ours = all.get(EMBEDDED).of("latency");
    Series theirs = all.get(SPRING).of("latency");
    half(bench.table, "End-to-end latency, p50", ours.median(), theirs.median());
    half(bench.table, "End-to-end latency, p99", ours.p99(), theirs.p99());
  }

  static void largeGroup(Bench bench) {
    try (Jvm clients = new Jvm();
        Served embedded =
            new Served(bench, Contender.EMBEDDED_WITH_GROUP_TIMERS, LargeGroup.PARTITIONS);
        Served spring = new Served(bench, SPRING, LargeGroup.PARTITIONS)) {
      for (String protocol : List.of("classic", "consumer")) {
        Readings all = new Readings();
        for (int round = -10; round < 15; round++) {
          for (Served broker : List.of(embedded, spring)) {
            if (round >= 0) {
              bench.settle();
            }
            double millis = clients.ask("group", broker.address, protocol).of("stable").median();
            all.add(round < 0 ? "warm-up" : broker.address, millis);
          }
        }
        bench.table.faster(
            "200 members on 1,000 partitions until stable, " + protocol + " protocol",
            all.of(embedded.address),
            all.of(spring.address),
            1);
      }
    }
  }

  static void realConsumers(Bench bench) {
    try (Jvm clients = new Jvm();
        Served embedded =
            new Served(bench, Contender.EMBEDDED_WITH_GROUP_TIMERS, RealGroup.PARTITIONS);
        Served spring = new Served(bench, SPRING, RealGroup.PARTITIONS)) {
      for (int members : List.of(20, 200)) {
        for (String protocol : List.of("consumer", "classic")) {
          Readings all = new Readings();
          for (int round = members == 20 ? -5 : -1; round < (members == 20 ? 9 : 5); round++) {
            for (Served broker : List.of(embedded, spring)) {
              clients.awaitQuiet();
              Readings run = clients.ask("consumers", broker.address, protocol, members);
              for (String name : round < 0 ? Set.<String>of() : run.names()) {
                all.add(name + broker.address, run.of(name).median());
              }
            }
          }
          String work = members + " real consumers on 100 partitions, " + protocol + " protocol";
          bench.table.faster(
              work, all.of("stable" + embedded.address), all.of("stable" + spring.address), 1);
          bench.table.row(
              "The clients' CPU time | With this broker | With Kafka",
              work,
              Table.millis(all.of("cpu" + embedded.address)),
              Table.millis(all.of("cpu" + spring.address)));
        }
      }
    }
  }

  private static void rates(Table table, String work, Readings all, String tool) {
    double ours = all.of(tool + EMBEDDED).median();
    double theirs = all.of(tool + SPRING).median();
    table.compare(
        work + " 1 KB records",
        Table.number(ours) + " a second",
        Table.number(theirs) + " a second",
        Table.number(ours / theirs) + " times the rate",
        "1.5 times",
        ours / theirs >= 1.5);
    for (Contender contender : BOTH) {
      table.row(
          "CPU time for 200,000 records | Their time | The broker's JVM | The client's JVM",
          work + (contender == EMBEDDED ? ", this broker" : ", Kafka"),
          Table.number(1000.0 * PerfClients.RECORDS / all.of(tool + contender).median()) + " ms",
          Table.number(all.of(tool + contender + "broker").median()) + " ms",
          Table.number(all.of(tool + contender + "client").median()) + " ms");
    }
  }

  private static void half(Table table, String work, double ours, double theirs) {
    table.compare(
        work,
        Table.number(ours) + " ms",
        Table.number(theirs) + " ms",
        Table.number(ours / theirs) + " times as long",
        "at most 0.5",
        ours / theirs <= 0.5);
  }
}
