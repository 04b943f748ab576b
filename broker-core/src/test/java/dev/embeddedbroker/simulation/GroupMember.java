package dev.embeddedbroker.simulation;

import dev.embeddedbroker.Requests;
import dev.embeddedbroker.internal.cluster.InternalTopic;
import java.util.Set;
import java.util.TreeSet;

/** A consumer of the input topic, which knows what it believes it owns. */
abstract class GroupMember extends Actor {
  final Set<Integer> owned = new TreeSet<>();
  String memberId = "";
  boolean leaving;
  boolean gone;

  GroupMember(Simulation sim) {
    super(sim);
  }

  final int coordinator() {
    return coordinator(InternalTopic.OFFSETS, Simulation.GROUP);
  }

  /** Returns whether it chose to commit in this step. */
  final boolean commitsNow(int epoch) {
    if (owned.isEmpty() || random.nextInt(8) > 0) {
      return false;
    }
    send(
        coordinator(),
        Requests.commit(
                Simulation.GROUP, Simulation.INPUT, owned.iterator().next(), random.nextInt(100))
            .setMemberId(memberId)
            .setGenerationIdOrMemberEpoch(epoch),
        9,
        response -> {});
    return true;
  }

  @Override
  public String toString() {
    return getClass().getSimpleName() + " " + memberId + " " + owned;
  }
}
