package dev.embeddedbroker.internal.shared.wait;

import static dev.embeddedbroker.internal.shared.wait.ProducerInsides.field;

import java.util.Optional;

/**
 * Tells the automatic commit of a KIP-848 consumer in this JVM from one that its application made.
 * Their requests are the same, but only the application's proves work: the consumer's background
 * thread commits positions while poll moves them, and so may cover records that poll is returning.
 */
public final class AutomaticCommits {
  private AutomaticCommits() {}

  /** Call it while a commit is being served. False if the client's version does not let us see. */
  public static boolean isUnderWay(String groupId) {
    return ClientThreads.all().stream()
        .filter(thread -> thread.getClass().getName().endsWith(".ConsumerNetworkThread"))
        .anyMatch(thread -> isUnderWay(thread, groupId));
  }

  private static boolean isUnderWay(Thread background, String groupId) {
    try {
      Object commits = optionalField(field(background, "requestManagers"), "commitRequestManager");
      return groupId.equals(field(commits, "groupId"))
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
