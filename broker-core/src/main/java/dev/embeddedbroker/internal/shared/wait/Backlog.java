package dev.embeddedbroker.internal.shared.wait;

import dev.embeddedbroker.Member;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What a broker knows at one moment of the work that its clients have yet to do.
 *
 * @param consumers the running groups and readers that have records to finish
 * @param readers the client ids of all consumers that read with no membership of a group
 * @param transactions where transactions are open, in words
 * @param joining the groups that a client is about to join, or to come back to
 * @param unread the topics with records of this test that no consumer has been sent
 * @param sendersHeard who wrote the records that consumers have been sent, as in {@link Unread}
 * @param progress a value that changes whenever a consumer moves on
 * @param quietMillis how long ago a client last connected, wrote, or committed something new
 * @param anyHasRun whether a group or a reader has ever run
 * @param held whether the test holds clients up, with a fault or a stopped node
 * @param handedOn what consumers may have left to shared pools, which must be looked at anew
 */
public record Backlog(
    List<Unfinished> consumers,
    Set<String> readers,
    List<String> transactions,
    Set<String> joining,
    Producers producers,
    Set<Unread> unread,
    Set<Sender> sendersHeard,
    Object progress,
    long quietMillis,
    boolean anyHasRun,
    boolean held,
    HandedOnWork handedOn) {
  private static final String TEST_GROUP_PREFIX = "test-";

  public enum Kind {
    GROUP,
    STREAMS,
    /** A consumer that is no member of a group, as after {@code assign()}. */
    READER,
    /** A member whose automatic commit may cover records that it is still at work on. */
    EARLY_COMMITTER
  }

  /**
   * @param id that of the group, or the client id of a single consumer
   * @param topics those on which it is behind
   * @param polledOnMillis for how long it has kept asking for more after it was sent every record
   * @param silentMillis how long ago a reader last fetched or was answered
   */
  public record Unfinished(
      Kind kind,
      String id,
      Set<String> clientIds,
      Set<String> topics,
      long polledOnMillis,
      long silentMillis) {}

  /**
   * @param isClient whether a client id is that of a client of this broker
   * @param known the client ids that have shown themselves to be producers
   * @param retrying the client ids whose latest records failed or got no answer
   * @param gonePorts the ports of instances that have crashed, whose producers will never send
   */
  public record Producers(
      String clusterId,
      Predicate<String> isClient,
      Set<String> known,
      Set<String> retrying,
      Set<Integer> gonePorts) {}

  /**
   * @param clientId null for a topic's handle
   */
  public record Sender(@Nullable String clientId) {
    public static final Sender HANDLE = new Sender(null);
  }

  /**
   * @param hasReader whether a consumer reads there, which has then begun past the records or is
   *     about to get them
   */
  public record Unread(String topic, Sender sender, boolean hasReader) {}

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
