package dev.embeddedbroker.internal.shared.handle;

import dev.embeddedbroker.Member;
import dev.embeddedbroker.PartitionId;
import dev.embeddedbroker.internal.shared.text.Words;
import java.util.Collections;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** An immutable {@link Member}. */
public record MemberValue(
    String memberId, String clientId, Optional<String> instanceId, Set<PartitionId> assignment)
    implements Member {
  public MemberValue {
    assignment = Collections.unmodifiableSet(new TreeSet<>(assignment));
  }

  @Override
  public String toString() {
    return Words.plain(instanceId.orElse(clientId)) + " [" + Words.some(assignment, 20) + "]";
  }
}
