package dev.embeddedbroker.compat.benchmark;

/** A broker that runs in its contender's warm JVM, for clients in another. */
final class Served implements AutoCloseable {
  final Jvm jvm;
  final String address;

  Served(Bench bench, Contender contender, int partitions) {
    jvm = bench.jvmOf(contender);
    address = "localhost:" + (int) jvm.ask("serve", contender, partitions).of("port").median();
  }

  @Override
  public void close() {
    jvm.ask("stop");
  }
}
