package dev.embeddedbroker.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.embeddedbroker.internal.cluster.Partition;
import dev.embeddedbroker.internal.group.GroupState;
import dev.embeddedbroker.internal.log.Batch;
import dev.embeddedbroker.internal.shared.handle.MemberValue;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * What must hold whatever clients and nodes do. Each check compares the broker with what clients
 * believe.
 */
final class Invariants {
  private Invariants() {}

  /** An evicted member may not know it yet, so only those that the broker still accepts count. */
  static void oneOwnerPerPartition(Simulation sim) {
    Set<String> accepted = roster(sim);
    Map<Integer, GroupMember> owners = new HashMap<>();
    for (GroupMember member : sim.members) {
      if (accepted.contains(member.memberId)) {
        for (int partition : member.owned) {
          GroupMember other = owners.put(partition, member);
          if (other != null) {
            throw new AssertionError(
                "Two owners of partition " + partition + ": " + other + " and " + member);
          }
        }
      }
    }
  }

  static void noAbortedRecordIsRead(Simulation sim, String value) {
    assertThat(sim.ledger.fates.get(Ledger.transactionOf(value)))
        .as("The transaction of %s, read under read_committed", value)
        .isNotEqualTo(Ledger.Fate.NOT_COMMITTED);
  }

  static void offsetsHaveNoGaps(Simulation sim) {
    Map<String, Ledger.Place> stored = new HashMap<>();
    for (Partition partition : sim.cluster.topic(Simulation.OUTPUT).partitions()) {
      long next = 0;
      for (Batch batch : partition.log().batchesFrom(0)) {
        assertThat(batch.baseOffset()).as("The next offset of %s", partition.id()).isEqualTo(next);
        next += batch.recordCount();
        if (!batch.isControl()) {
          batch.forEachRecord(
              record -> {
                String value = StandardCharsets.UTF_8.decode(record.value()).toString();
                assertThat(stored.put(value, new Ledger.Place(partition.index(), record.offset())))
                    .as("An earlier copy of %s", value)
                    .isNull();
              });
        }
      }
    }
    sim.ledger.acknowledged.forEach(
        (value, place) ->
            assertThat(stored.get(value)).as("The place of %s", value).isEqualTo(place));
  }

  static void transactionsAreAtomic(Simulation sim) {
    Set<String> seen =
        sim.readers.stream().flatMap(reader -> reader.seen.stream()).collect(Collectors.toSet());
    Set<Integer> seenInPart = seen.stream().map(Ledger::transactionOf).collect(Collectors.toSet());
    for (String value : sim.ledger.acknowledged.keySet()) {
      int transaction = Ledger.transactionOf(value);
      if (seenInPart.contains(transaction)
          || sim.ledger.fates.get(transaction) == Ledger.Fate.COMMITTED) {
        assertThat(seen.contains(value))
            .as("Whether %s, of a committed transaction, was read", value)
            .isTrue();
      }
    }
  }

  static void hasConverged(Simulation sim) {
    assertThat(roster(sim))
        .as("The members once faults have stopped")
        .isEqualTo(sim.members.stream().map(member -> member.memberId).collect(Collectors.toSet()));
    assertThat(sim.members.stream().flatMap(member -> member.owned.stream()).sorted().toList())
        .as("The partitions of %s", sim.members)
        .isEqualTo(IntStream.range(0, sim.inputPartitions()).boxed().toList());
    assertThat(sim.broker.domain().groups().find(Simulation.GROUP).isStable())
        .as("Whether the group is stable")
        .isTrue();
    for (CommittedReader reader : sim.readers) {
      assertThat(reader.position)
          .as("The position under read_committed once faults have stopped")
          .isEqualTo(sim.cluster.partition(Simulation.OUTPUT, reader.partition).log().endOffset());
    }
  }

  private static Set<String> roster(Simulation sim) {
    GroupState group = sim.broker.domain().groups().find(Simulation.GROUP);
    return group == null
        ? Set.of()
        : group.members().stream().map(MemberValue::memberId).collect(Collectors.toSet());
  }
}
