package dev.embeddedbroker.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.embeddedbroker.Requests;
import dev.embeddedbroker.internal.cluster.Cluster;
import dev.embeddedbroker.internal.cluster.Partition;
import dev.embeddedbroker.internal.loop.Socketless;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.LongStream;
import org.apache.kafka.common.message.ProduceResponseData;
import org.junit.jupiter.api.Test;

/** Writes to one partition while its three nodes lag, stop, crash and hand it round. */
class ReplicaSimulationTest {
  private static final int RUNS = Integer.getInteger("simulation.runs", 200);
  private static final int STEPS = 300;

  @Test
  void whatWasAcknowledgedByAllOrWasReadSurvivesEveryCleanElection() {
    long lostWithOneAck =
        LongStream.range(0, RUNS).map(seed -> new Run(seed, false).lostWithOneAck()).sum();
    assertThat(lostWithOneAck)
        .as("Records with acks=1 that were lost, without which nothing was tried")
        .isPositive();
  }

  @Test
  void logStaysWholeThroughUncleanElectionsAndEmptyDisks() {
    assertThat(LongStream.range(0, RUNS).map(seed -> new Run(seed, true).lostWithOneAck()).sum())
        .isPositive();
  }

  private static final class Run {
    final Socketless broker = new Socketless(3, Map.of());
    final Map<Long, String> promised = new HashMap<>();
    final Set<String> acknowledgedByOne = new HashSet<>();
    final Random random;
    final Partition partition;
    final long seed;
    final boolean unclean;

    Run(long seed, boolean unclean) {
      this.seed = seed;
      this.unclean = unclean;
      random = new Random(seed * 0x9E3779B97F4A7C15L);
      Cluster cluster = broker.domain().cluster();
      partition =
          cluster
              .createTopic(
                  "t",
                  cluster.place(1, 3),
                  Map.of(
                      "retention.ms",
                      "-1",
                      "min.insync.replicas",
                      "2",
                      "unclean.leader.election.enable",
                      "" + unclean))
              .partition(0);
    }

    long lostWithOneAck() {
      for (int step = 0; step < STEPS; step++) {
        act("record " + step);
        if (!unclean && partition.leader() != Partition.NO_LEADER) {
          Map<Long, String> log = log();
          assertThat(log.entrySet())
              .as("The log with the seed %d, after step %d", seed, step)
              .containsAll(promised.entrySet());
          log.keySet().removeIf(offset -> offset >= partition.log().highWatermark());
          promised.putAll(log);
        }
      }
      for (int node = 0; node < 3; node++) {
        broker.leadership().resumeReplication(node);
        if (!broker.isAlive(node)) {
          broker.startNode(node);
        }
      }
      assertThat(partition.inSyncReplicas()).as("With the seed %d", seed).hasSize(3);
      assertThat(partition.log().highWatermark()).isEqualTo(log().size());
      assertThat(log().values()).doesNotHaveDuplicates();
      acknowledgedByOne.removeAll(log().values());
      return acknowledgedByOne.size();
    }

    private void act(String value) {
      int node = random.nextInt(3);
      boolean alive = broker.isAlive(node);
      switch (random.nextInt(16)) {
        case 0 -> broker.leadership().pauseReplication(node);
        case 1, 2 -> broker.leadership().resumeReplication(node);
        case 3 -> broker.jump(random.nextInt(40_000));
        case 4, 5, 6, 7 -> toggle(node, alive);
        case 8 -> {
          if (alive && partition.inSyncReplicas().contains(node)) {
            broker.leadership().moveLeader(partition, node);
          }
        }
        default -> produce(value, random.nextBoolean() ? 1 : -1);
      }
    }

    private void toggle(int node, boolean alive) {
      if (!alive) {
        if (unclean && random.nextInt(5) == 0) {
          broker.leadership().eraseDisk(node);
        }
        broker.startNode(node);
      } else if (random.nextInt(4) == 0) {
        broker.stopNode(node);
      } else if (random.nextInt(3) == 0) {
        broker.crashNode(node);
      }
    }

    private void produce(String value, int acks) {
      if (partition.leader() != Partition.NO_LEADER && broker.isAlive(partition.leader())) {
        broker
            .connect(partition.leader())
            .serve(
                Requests.produce("t", 0, value.getBytes(StandardCharsets.UTF_8))
                    .setAcks((short) acks)
                    .setTimeoutMs(30_000),
                Requests.PRODUCE,
                (ProduceResponseData response) -> {
                  var result = response.responses().iterator().next().partitionResponses().get(0);
                  if (result.errorCode() == 0 && acks == 1) {
                    acknowledgedByOne.add(value);
                  } else if (result.errorCode() == 0) {
                    promised.put(result.baseOffset(), value);
                  }
                });
      }
    }

    private Map<Long, String> log() {
      Map<Long, String> values = new HashMap<>();
      partition
          .log()
          .batchesFrom(0)
          .forEach(
              batch ->
                  batch.forEachRecord(
                      record -> {
                        assertThat(record.offset()).isEqualTo(values.size());
                        values.put(
                            record.offset(),
                            StandardCharsets.UTF_8.decode(record.value()).toString());
                      }));
      return values;
    }
  }
}
