package dev.embeddedbroker.internal.group.consumer;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.config.Settings;
import dev.embeddedbroker.internal.protocol.Refusal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.coordinator.group.api.assignor.PartitionAssignor;
import org.apache.kafka.coordinator.group.assignor.RangeAssignor;
import org.apache.kafka.coordinator.group.assignor.UniformAssignor;
import org.jspecify.annotations.Nullable;

/** The assignors that {@code group.consumer.assignors} offers, and a group's vote among them. */
final class Assignors {
  private final Map<String, Integer> votes = new HashMap<>();
  private final Settings broker;

  Assignors(Settings broker) {
    this.broker = broker;
  }

  static void requireOffered(Settings broker, String name) {
    List<String> offered = offered(broker);
    if (!offered.contains(name)) {
      throw new Refusal(
          ErrorCode.UNSUPPORTED_ASSIGNOR,
          "ServerAssignor "
              + name
              + " is not supported. Supported assignors: "
              + String.join(", ", offered)
              + ".");
    }
  }

  /** The names of the assignors, the default first. */
  static List<String> offered(Settings broker) {
    return broker.getList("group.consumer.assignors").stream().map(Assignors::builtIn).toList();
  }

  /** The assignor that most members ask for. */
  String chosen() {
    return winner(votes);
  }

  PartitionAssignor create() {
    return chosen().equals(RangeAssignor.NAME) ? new RangeAssignor() : new UniformAssignor();
  }

  boolean wouldChange(@Nullable String oldVote, @Nullable String newVote) {
    if (Objects.equals(oldVote, newVote)) {
      return false;
    }
    Map<String, Integer> next = new HashMap<>(votes);
    recount(next, oldVote, newVote);
    return !winner(next).equals(chosen());
  }

  void changeVote(@Nullable String oldVote, @Nullable String newVote) {
    recount(votes, oldVote, newVote);
  }

  private static void recount(
      Map<String, Integer> tally, @Nullable String oldVote, @Nullable String newVote) {
    if (newVote != null) {
      tally.merge(newVote, 1, Integer::sum);
    }
    if (oldVote != null) {
      tally.computeIfPresent(oldVote, (name, count) -> count == 1 ? null : count - 1);
    }
  }

  private String winner(Map<String, Integer> tally) {
    return tally.entrySet().stream()
        .max(Map.Entry.comparingByValue())
        .map(Map.Entry::getKey)
        .orElseGet(() -> offered(broker).stream().findFirst().orElse(UniformAssignor.NAME));
  }

  // Class names are matched by their end, because shading would rewrite a literal of a whole one.
  private static String builtIn(String configured) {
    if (configured.equals(UniformAssignor.NAME)
        || configured.endsWith(".group.assignor.UniformAssignor")) {
      return UniformAssignor.NAME;
    }
    if (configured.equals(RangeAssignor.NAME)
        || configured.endsWith(".group.assignor.RangeAssignor")) {
      return RangeAssignor.NAME;
    }
    throw new Refusal(
        ErrorCode.UNSUPPORTED_ASSIGNOR,
        "group.consumer.assignors names "
            + configured
            + ", but the embedded broker runs only the uniform and range assignors.");
  }
}
