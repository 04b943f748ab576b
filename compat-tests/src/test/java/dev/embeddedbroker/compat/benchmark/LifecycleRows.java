package dev.embeddedbroker.compat.benchmark;

import static dev.embeddedbroker.compat.benchmark.Contender.CONTAINER;
import static dev.embeddedbroker.compat.benchmark.Contender.EMBEDDED;
import static dev.embeddedbroker.compat.benchmark.Contender.EMBEDDED_WITH_CONFIG;
import static dev.embeddedbroker.compat.benchmark.Contender.SPRING;

import java.util.List;

/** The rows in which brokers start and stop. */
final class LifecycleRows {
  private static final int ROUNDS = 10;
  private static final int FRESH_ROUNDS = 5;

  private LifecycleRows() {}

  static void warmCycle(Bench bench) {
    Jvm embedded = bench.jvmOf(EMBEDDED);
    Jvm spring = bench.jvmOf(SPRING);
    Readings oursFirst = embedded.repeat(20, "cycle", EMBEDDED);
    bench.settle();
    Readings theirsFirst = spring.repeat(20, "cycle", SPRING);
    embedded.repeat(40, "cycle", EMBEDDED);
    Readings ours = new Readings();
    Readings theirs = new Readings();
    alternate(bench, "cycle", 5, ours, theirs);

    Table table = bench.table;
    Series whole = ours.of("total");
    Series theirsWhole = theirs.of("total");
    Series oursWithoutClose = whole.minus(ours.of(TestCycle.CONSUMER_CLOSE));
    Series theirsWithoutClose = theirsWhole.minus(theirs.of(TestCycle.CONSUMER_CLOSE));
    table.faster("Test cycle, warm", whole, theirsWhole, 1);
    table.faster(
        "Test cycle, warm, without the consumer's close",
        oursWithoutClose,
        theirsWithoutClose,
        100);
    table.compare(
        "The same, p99",
        Table.number(oursWithoutClose.p99()) + " ms",
        "",
        "",
        "under 100 ms",
        oursWithoutClose.p99() < 100);
    table.faster(
        "The same, if ours took only the clients' CPU time on the test's thread",
        embedded.repeat(20, "cycle-cpu", EMBEDDED).of("cpu"),
        theirsWithoutClose,
        0);
    table.faster("Test cycle, a JVM's first 20", oursFirst.of("total"), theirsFirst.of("total"), 0);
    for (String step : ours.names()) {
      table.row(
          "Step of the warm cycle | This broker | Kafka",
          step,
          Table.millis(ours.of(step)),
          Table.millis(theirs.of(step)));
    }
  }

  static void startAndStop(Bench bench) {
    bench.jvmOf(EMBEDDED).repeat(300, "start-stop", EMBEDDED);
    bench.jvmOf(SPRING).repeat(2, "start-stop", SPRING);
    Readings ours = new Readings();
    Readings theirs = new Readings();
    alternate(bench, "start-stop", 100, ours, theirs);
    bench.table.faster(
        "Start with one topic and stop, warm", ours.of("total"), theirs.of("total"), 300);
    bench.jvmOf(EMBEDDED).repeat(100, "start-stop", Contender.EMBEDDED_WITH_REGISTRY);
    bench.table.faster(
        "The same, with a schema registry",
        bench
            .jvmOf(EMBEDDED)
            .repeat(300, "start-stop", Contender.EMBEDDED_WITH_REGISTRY)
            .of("total"),
        theirs.of("total"),
        0);
  }

  static void freshJvm(Bench bench) {
    Readings times = new Readings();
    for (int round = 0; round < FRESH_ROUNDS; round++) {
      bench.settle();
      note(times, "start", Jvm.fresh("start-stop", EMBEDDED), "start");
      note(times, "config", Jvm.fresh("start-stop", EMBEDDED_WITH_CONFIG), "start");
      try (Jvm bare = new Jvm("-D" + Agent.JARS_UNOPENED + "=true")) {
        note(times, "unopened", bare.ask("start-stop", EMBEDDED), "start");
      }
      note(times, "annotated", Jvm.fresh("junit", true), "start");
      note(times, "plain", Jvm.fresh("junit", false), "start");
      note(times, "cycle", Jvm.fresh("cycle", EMBEDDED), "total");
      Readings spring = Jvm.fresh("cycle", SPRING);
      note(times, "spring start", spring, "start the broker");
      note(times, "spring cycle", spring, "total");
      for (Contender running : List.of(EMBEDDED, SPRING)) {
        note(times, running.name(), clientsAgainst(bench, running), "total");
      }
    }

    Table table = bench.table;
    Series springStart = times.of("spring start");
    table.faster("`start()` in a fresh JVM", times.of("start"), springStart, 100);
    table.faster("The same, with a config", times.of("config"), springStart, 25);
    table.faster(
        "The same, with no jar of the class path opened yet",
        times.of("unopened"),
        springStart,
        25);
    table.faster(
        "The same, by `@EmbeddedBroker`, with JUnit's own "
            + Table.number(times.of("plain").median())
            + " ms",
        times.of("annotated"),
        springStart,
        0);
    table.faster("First cycle in a fresh JVM", times.of("cycle"), times.of("spring cycle"), 0);
    overhead(table, "Kafka", times.of("cycle"), times.of(SPRING.name()));
    overhead(table, "this broker", times.of("cycle"), times.of(EMBEDDED.name()));
  }

  static void container(Bench bench) {
    try (Jvm container = new Jvm()) {
      if (container.ask("docker").of("found").median() == 0) {
        System.out.println("Testcontainers found no Docker, so its rows are left out");
        return;
      }
      Jvm embedded = bench.jvmOf(EMBEDDED);
      embedded.repeat(60, "cycle", EMBEDDED);
      Readings ours = new Readings();
      Readings theirs = new Readings();
      for (int round = 0; round < 3; round++) {
        bench.settle();
        theirs.addAll(container.ask("cycle", CONTAINER));
        container.awaitQuiet();
        ours.addAll(embedded.repeat(5, "cycle", EMBEDDED));
      }
      bench.table.faster(
          "Test cycle, beside Testcontainers", ours.of("total"), theirs.of("total"), 0);
    }
  }

  private static void alternate(
      Bench bench, String command, int oursPerRound, Readings ours, Readings theirs) {
    for (int round = 0; round < ROUNDS; round++) {
      bench.settle();
      ours.addAll(bench.jvmOf(EMBEDDED).repeat(oursPerRound, command, EMBEDDED));
      bench.settle();
      theirs.addAll(bench.jvmOf(SPRING).ask(command, SPRING));
    }
  }

  private static Readings clientsAgainst(Bench bench, Contender contender) {
    try (Served broker = new Served(bench, contender, 1)) {
      bench.settle();
      return Jvm.fresh("clients", broker.address);
    }
  }

  private static void overhead(Table table, String running, Series cycle, Series clients) {
    double ratio = cycle.median() / clients.median();
    table.compare(
        "First cycle, beside its client work on " + running + " already running",
        Table.millis(cycle),
        Table.millis(clients),
        Table.number(ratio) + " times as long",
        "at most 1.15",
        ratio <= 1.15);
  }

  private static void note(Readings times, String name, Readings run, String lap) {
    times.add(name, run.of(lap).median());
  }
}
