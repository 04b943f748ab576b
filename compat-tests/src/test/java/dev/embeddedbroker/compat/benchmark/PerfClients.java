package dev.embeddedbroker.compat.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.apache.kafka.tools.ConsumerPerformance;
import org.apache.kafka.tools.ProducerPerformance;

/** Runs kafka-tools' perf clients, and reads the records per second that they print. */
final class PerfClients {
  static final int RECORDS = 200_000;

  private PerfClients() {}

  static Readings produce(String address) throws Exception {
    String summary =
        lastLineOf(ProducerPerformance::main, address, "--record-size=1024", "--throughput=-1");
    String[] words = summary.split(" ");
    requireAll(words[0], summary);
    return new Readings().add("rate", Double.parseDouble(words[3]));
  }

  /** The rate leaves out the time that it took to join the group. */
  static Readings consume(String address) throws Exception {
    String summary = lastLineOf(ConsumerPerformance::main, address);
    String[] columns = summary.split(", ");
    requireAll(columns[4], summary);
    return new Readings().add("rate", Double.parseDouble(columns[9]));
  }

  private static void requireAll(String count, String summary) {
    if (Integer.parseInt(count) != RECORDS) {
      throw new IllegalStateException("Not all " + RECORDS + " records went through: " + summary);
    }
  }

  private static String lastLineOf(Tool tool, String address, String... more) throws Exception {
    List<String> args = new ArrayList<>(List.of(more));
    args.addAll(
        List.of(
            "--bootstrap-server=" + address,
            "--topic=" + Contender.TOPIC,
            "--num-records=" + RECORDS));
    // The tools print numbers in the default locale.
    Locale.setDefault(Locale.ROOT);
    ByteArrayOutputStream printed = new ByteArrayOutputStream();
    System.setOut(new PrintStream(printed, true, UTF_8));
    tool.main(args.toArray(String[]::new));
    return printed.toString(UTF_8).lines().reduce((first, second) -> second).orElseThrow();
  }

  private interface Tool {
    void main(String[] args) throws Exception;
  }
}
