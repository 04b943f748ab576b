package dev.embeddedbroker.compat.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.lang.reflect.Field;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.TimeUnit;
import kafka.server.ControllerServer;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import kafka.tools.StorageTool;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.controller.BrokerIdAndEpoch;
import scala.Option;

/**
 * The child JVM of {@link RealKafka}. It runs every node, obeys "stop N" and "start N" on its
 * standard input, and ends when that closes, which it does however the parent ends.
 */
final class KafkaProcess {
  static final String DONE = "done";

  private KafkaProcess() {}

  public static void main(String[] args) {
    Path directory = Path.of(args[0]);
    PrintStream replies = System.out;
    System.setOut(System.err);
    try {
      serve(directory, Integer.parseInt(args[1]), replies);
      Utils.delete(directory.toFile());
    } catch (Exception e) {
      e.printStackTrace();
    } finally {
      Runtime.getRuntime().halt(0);
    }
  }

  static Path configFile(Path directory, int node) {
    return directory.resolve(node + ".properties");
  }

  private static void serve(Path directory, int nodes, PrintStream replies) throws IOException {
    String clusterId = "--cluster-id=" + Uuid.randomUuid();
    KafkaRaftServer[] servers = new KafkaRaftServer[nodes];
    for (int node = 0; node < nodes; node++) {
      String[] format = {"format", clusterId, "-c", configFile(directory, node).toString()};
      StorageTool.execute(format, System.err);
      servers[node] = start(directory, node);
    }
    replies.println(DONE);
    BufferedReader commands = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String line = commands.readLine(); line != null; line = commands.readLine()) {
      int node = Integer.parseInt(line.split(" ")[1]);
      if (line.startsWith("stop")) {
        servers[node].shutdown();
      } else {
        expireSession(servers[0], node);
        servers[node] = start(directory, node);
      }
      replies.println(DONE);
    }
  }

  /**
   * The controller refuses a restarted node until its old session has run out, even after a clean
   * shutdown. Kafka has no call that ends it, so the node's last heartbeat is dated back.
   */
  @SuppressWarnings("unchecked")
  private static void expireSession(KafkaRaftServer controller, int node) {
    Object inside = ((Option<ControllerServer>) field(controller, "controller")).get().controller();
    for (String name : List.of("clusterControl", "heartbeatManager", "tracker", "contactTimes")) {
      inside = field(inside, name);
    }
    long longAgo = Time.SYSTEM.nanoseconds() - TimeUnit.HOURS.toNanos(1);
    ((Map<BrokerIdAndEpoch, Long>) inside)
        .replaceAll((broker, heardAt) -> broker.id() == node ? longAgo : heardAt);
  }

  private static Object field(Object owner, String name) {
    try {
      Field field = owner.getClass().getDeclaredField(name);
      field.setAccessible(true);
      return field.get(owner);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("This Kafka keeps its nodes' sessions elsewhere", e);
    }
  }

  private static KafkaRaftServer start(Path directory, int node) throws IOException {
    Properties config = Utils.loadProps(configFile(directory, node).toString());
    KafkaRaftServer server = new KafkaRaftServer(KafkaConfig.fromProps(config, false), Time.SYSTEM);
    server.startup();
    return server;
  }
}
