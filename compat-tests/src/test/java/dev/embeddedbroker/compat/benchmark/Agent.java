package dev.embeddedbroker.compat.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.PrintStream;

/**
 * The main class of each child JVM: it runs a command for each line of its input, and ends when
 * that closes. No lambda or string concatenation may run before the first command, or a cold start
 * would find the JVM's machinery for them already paid for.
 */
final class Agent {
  static final String REPLY = "readings:";
  static final String JARS_UNOPENED = "benchmark.jarsUnopened";

  private Contender.Started served;

  private Agent() {}

  public static void main(String[] args) {
    PrintStream replies = System.out;
    // Kafka's test kit prints as it formats its directories.
    System.setOut(new PrintStream(OutputStream.nullOutputStream()));
    try {
      if (!Boolean.getBoolean(JARS_UNOPENED)) {
        // Opens every jar, as a test framework's search for its plug-ins has before any test.
        ClassLoader.getSystemResource("no-such-resource");
      }
      Agent agent = new Agent();
      BufferedReader commands = new BufferedReader(new InputStreamReader(System.in, UTF_8));
      for (String line = commands.readLine(); line != null; line = commands.readLine()) {
        replies.println(REPLY.concat(agent.run(line.split(" ")).encode()));
      }
      agent.stopServing();
    } catch (Exception | Error e) {
      e.printStackTrace();
    } finally {
      System.exit(0);
    }
  }

  private Readings run(String[] words) throws Exception {
    return switch (words[0]) {
      case "start-stop" -> startAndStop(Contender.valueOf(words[1]));
      case "cycle" -> TestCycle.with(Contender.valueOf(words[1]));
      case "cycle-cpu" -> TestCycle.cpuOfItsThread(Contender.valueOf(words[1]));
      case "clients" -> TestCycle.against(words[1]);
      case "junit" -> FirstTest.run(Boolean.parseBoolean(words[1]));
      case "serve" -> serve(Contender.valueOf(words[1]), Integer.parseInt(words[2]));
      case "stop" -> stopServing();
      case "produce" -> PerfClients.produce(words[1]);
      case "consume" -> PerfClients.consume(words[1]);
      case "latency" -> Latency.measure(words[1], Integer.parseInt(words[2]));
      case "group" -> LargeGroup.untilStable(words[1], words[2]);
      case "consumers" -> RealGroup.untilStable(words[1], words[2], Integer.parseInt(words[3]));
      case "idle" -> Footprint.idle();
      case "stored" -> Footprint.stored(Integer.parseInt(words[1]), Boolean.parseBoolean(words[2]));
      case "growth" -> Growth.valueOf(words[1]).measure(Integer.parseInt(words[2]));
      case "docker" -> new Readings().add("found", hasDocker() ? 1 : 0);
      default -> throw new IllegalArgumentException(words[0]);
    };
  }

  private static Readings startAndStop(Contender contender) throws Exception {
    Readings laps = new Readings();
    Contender.Started broker = contender.start(1);
    laps.lap("start");
    broker.stop();
    return laps.lap("stop").total();
  }

  private Readings serve(Contender contender, int partitions) throws Exception {
    stopServing();
    served = contender.start(partitions);
    String address = served.bootstrapServers();
    return new Readings()
        .add("port", Integer.parseInt(address.substring(address.lastIndexOf(':') + 1)));
  }

  private Readings stopServing() throws Exception {
    if (served != null) {
      served.stop();
      served = null;
    }
    return new Readings();
  }

  private static boolean hasDocker() {
    return org.testcontainers.DockerClientFactory.instance().isDockerAvailable();
  }
}
