package dev.embeddedbroker.internal.shared.wait;

import static dev.embeddedbroker.internal.shared.wait.ProducerInsides.field;

import java.util.Optional;
import java.util.Set;

/**
 * Tells the automatic commit of a KIP-848 consumer in this JVM from one that its application made.
 * Their requests are the same, but only the application's proves work: the consumer's background
 * thread commits positions while poll moves them, and so may cover records that poll is returning.
 */
public final class AutomaticCommits {
  private AutomaticCommits() {}

  /**
   * Call it while a commit is being served. False if the client's version does not let us see. It
   * takes members, since a group of the same name may be on another broker.
   */
  public static boolean isUnderWay(Set<String> memberIds) {
    return ClientThreads.all().stream()
        .filter(thread -> thread.getClass().getName().endsWith(".ConsumerNetworkThread"))
        .anyMatch(thread -> isUnderWay(thread, memberIds));
  }

  private static boolean isUnderWay(Thread background, Set<String> memberIds) {
    try {
      Object commits = optionalField(field(background, "requestManagers"), "commitRequestManager");
      Object id = field(field(commits, "memberInfo"), "memberId");
      // Before 4.0 the client keeps it in an Optional.
      return memberIds.contains(id instanceof Optional<?> given ? given.orElseThrow() : id)
          && (boolean) field(optionalField(commits, "autoCommitState"), "hasInflightCommit");
    } catch (ReflectiveOperationException | RuntimeException absentOrHidden) {
      return false;
    }
  }

  private static Object optionalField(Object owner, String name)
      throws ReflectiveOperationException {
    return ((Optional<?>) field(owner, name)).orElseThrow();
  }
}
