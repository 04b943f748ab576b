package dev.embeddedbroker.internal.wait;

import dev.embeddedbroker.Member;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;

/**
 * What a broker's clients have yet to do, at one moment.
 *
 * @param groups the running groups that have records to commit
 * @param transactions where transactions are open, in words
 * @param joining the groups that a client is about to join, or to come back to
 * @param isClient whether a client id is that of a client of this broker
 * @param retrying the client ids whose latest records failed or got no answer
 * @param commits a value that changes whenever a group moves on
 * @param quietMillis how long ago a client last connected, wrote, or committed something new
 * @param awaitsFirstGroup whether there are records, and no group has run yet
 * @param held whether the test holds clients up, with a fault or a stopped node
 */
public record Backlog(
    List<Unfinished> groups,
    List<String> transactions,
    Set<String> joining,
    Predicate<String> isClient,
    Set<String> retrying,
    Object commits,
    long quietMillis,
    boolean awaitsFirstGroup,
    boolean held) {
  private static final String TEST_GROUP_PREFIX = "test-";

  /**
   * @param polledOnMillis for how long it has kept asking for more after it was sent every record
   */
  public record Unfinished(String id, boolean isStreams, long polledOnMillis) {}

  /** An id for a consumer that the test itself polls, whose unread records are nobody's work. */
  public static String newTestGroup() {
    return TEST_GROUP_PREFIX + UUID.randomUUID();
  }

  public static boolean isTestGroup(String id) {
    return id.startsWith(TEST_GROUP_PREFIX)
        && id.matches(TEST_GROUP_PREFIX + "\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");
  }

  /** Kafka Streams names the clients of its threads in this way under every protocol. */
  public static boolean isStreams(Collection<? extends Member> members) {
    return members.stream().anyMatch(member -> member.clientId().contains("-StreamThread-"));
  }
}
