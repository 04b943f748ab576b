package dev.embeddedbroker.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.embeddedbroker.internal.cluster.Cluster;
import dev.embeddedbroker.internal.group.GroupState;
import dev.embeddedbroker.internal.loop.Socketless;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.common.protocol.ApiMessage;

/** One group, some transactions and three nodes: first under random faults, then left in peace. */
final class Simulation {
  static final int NODES = 3;
  static final int OUTPUT_PARTITIONS = 2;
  static final int TIMEOUT = 10_000;
  static final String GROUP = "billing";
  static final String INPUT = "orders";
  static final String OUTPUT = "invoices";
  private static final int STEPS_WITH_FAULTS = 1_500;
  private static final int MOST_MEMBERS = 6;
  private static final int TRACED = Integer.getInteger("simulation.trace", 20);

  final Random random;
  final Socketless broker;
  final Cluster cluster;
  final Ledger ledger = new Ledger();
  final List<GroupMember> members = new ArrayList<>();
  final List<CommittedReader> readers = new ArrayList<>();
  final Set<String> groupTypes = new HashSet<>();
  private final List<TransactionalProducer> producers = new ArrayList<>();
  private final List<Map.Entry<Actor, ApiMessage>> trace = new ArrayList<>();
  private final double classicShare;
  private boolean faults = true;
  private int membersMade;

  Simulation(long seed, double classicShare) {
    this.random = new Random(seed * 0x9E3779B97F4A7C15L);
    this.classicShare = classicShare;
    broker =
        new Socketless(
            NODES,
            Map.of(
                "group.consumer.session.timeout.ms",
                Integer.toString(TIMEOUT),
                "group.initial.rebalance.delay.ms",
                random.nextBoolean() ? "0" : "300",
                "group.consumer.assignment.interval.ms",
                random.nextBoolean() ? "0" : "500",
                "offsets.topic.num.partitions",
                "3",
                "transaction.state.log.num.partitions",
                "3"));
    cluster = broker.domain().cluster();
    cluster.createTopic(INPUT, cluster.place(5, NODES), Map.of());
    cluster.createTopic(
        OUTPUT,
        cluster.place(OUTPUT_PARTITIONS, 1 + random.nextInt(NODES)),
        Map.of("retention.ms", "-1"));
    for (int i = 0; i < OUTPUT_PARTITIONS; i++) {
      readers.add(new CommittedReader(this, i));
      producers.add(new TransactionalProducer(this, "payer-" + i));
    }
  }

  void run() {
    for (int step = 0; step < STEPS_WITH_FAULTS; step++) {
      disturb();
      List<Actor> actors = actors();
      step(actors.get(random.nextInt(actors.size())));
      broker.pass(random.nextInt(40));
    }
    faults = false;
    IntStream.range(0, NODES).forEach(broker.leadership()::resumeReplication);
    IntStream.range(0, NODES).filter(node -> !broker.isAlive(node)).forEach(broker::startNode);
    // With no successor, only its time-out can end this producer's transaction.
    producers.remove(0).disconnect();
    addMember();
    addMember();
    leaveInPeace(4 * TIMEOUT);
    Invariants.offsetsHaveNoGaps(this);
    Invariants.hasConverged(this);
    // With no rebalance to come, only its session's end can remove this member.
    members.remove(0).disconnect();
    leaveInPeace(2 * TIMEOUT);
    Invariants.hasConverged(this);
    Invariants.transactionsAreAtomic(this);
    assertThat(broker.report()).contains(GROUP);
  }

  void note(Actor actor, ApiMessage message) {
    trace.add(Map.entry(actor, message));
  }

  /** The last messages that clients sent and received. */
  String trace() {
    return trace.stream()
        .skip(Math.max(0, trace.size() - TRACED))
        .map(entry -> Integer.toHexString(entry.getKey().hashCode()) + " " + entry.getValue())
        .collect(Collectors.joining("\n"));
  }

  boolean hasFaults() {
    return faults;
  }

  boolean fault(double chance) {
    return faults && random.nextDouble() < chance;
  }

  int inputPartitions() {
    return cluster.topic(INPUT).partitions().size();
  }

  /**
   * The first instance id that no running member has. One that has crashed or left may have had it.
   */
  String freeInstanceId() {
    return IntStream.rangeClosed(0, members.size())
        .mapToObj(number -> "instance-" + number)
        .filter(
            id ->
                members.stream()
                    .noneMatch(
                        member ->
                            member instanceof ModernMember modern
                                && id.equals(modern.instanceId())))
        .findFirst()
        .orElseThrow();
  }

  private void leaveInPeace(int millis) {
    for (int waited = 0; waited < millis; waited += 200) {
      actors().forEach(this::step);
      broker.pass(200);
    }
  }

  private void step(Actor actor) {
    actor.step();
    if (actor instanceof GroupMember member) {
      if (member.gone) {
        member.disconnect();
        members.remove(member);
      }
      Invariants.oneOwnerPerPartition(this);
      broker.domain().groups().all().forEach(group -> groupTypes.add(group.type()));
    }
  }

  private void disturb() {
    int node = random.nextInt(NODES);
    int producer = random.nextInt(producers.size());
    GroupMember member = members.isEmpty() ? null : members.get(random.nextInt(members.size()));
    if (members.size() < MOST_MEMBERS && fault(0.02)) {
      addMember();
    } else if (member != null && fault(0.012)) {
      member.leaving = true;
    } else if (member != null && fault(0.003)) {
      member.disconnect();
      members.remove(member);
    } else if (fault(0.005)) {
      producers.get(producer).disconnect();
      producers.set(producer, new TransactionalProducer(this, "payer-" + producer));
    } else if (producers.size() == OUTPUT_PARTITIONS && fault(0.0005)) {
      // Two producers with one id fence each other for the rest of the run.
      producers.add(new TransactionalProducer(this, "payer-0"));
    } else if (broker.isAlive(node) && fault(0.003)) {
      broker.stopNode(node);
    } else if (broker.isAlive(node) && fault(0.002)) {
      broker.crashNode(node);
    } else if (fault(0.002)) {
      broker.leadership().pauseReplication(node);
    } else if (cluster.nodes().get(node).isPaused() && fault(0.1)) {
      broker.leadership().resumeReplication(node);
    } else if (!broker.isAlive(node) && fault(0.05)) {
      broker.startNode(node);
    } else if (fault(0.004)) {
      broker.jump(random.nextInt(3 * TIMEOUT));
    } else if (fault(0.002)) {
      broker.pass(random.nextInt(2 * TIMEOUT));
    } else if (fault(0.002)) {
      broker.domain().groups().all().forEach(GroupState::forceRebalance);
    } else if (member != null && fault(0.002)) {
      broker.domain().groups().all().forEach(group -> group.evict(member.memberId));
    } else if (fault(0.001)) {
      cluster.addPartitions(cluster.topic(INPUT), cluster.place(1, NODES));
    }
  }

  private void addMember() {
    members.add(
        random.nextDouble() < classicShare
            ? new ClassicMember(this)
            : new ModernMember(this, membersMade++));
  }

  private List<Actor> actors() {
    List<Actor> actors = new ArrayList<>(members);
    actors.addAll(producers);
    actors.addAll(readers);
    return actors;
  }
}
