package dev.embeddedbroker.compat.benchmark;

import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.common.message.FindCoordinatorRequestData;
import org.apache.kafka.common.message.FindCoordinatorResponseData;
import org.apache.kafka.common.message.HeartbeatRequestData;
import org.apache.kafka.common.message.HeartbeatResponseData;
import org.apache.kafka.common.protocol.Errors;

/**
 * Members that join at once, timed until each owns its share and no more. They speak the protocol
 * themselves, because 200 real consumers take ten times the broker's CPU and would hide it.
 */
final class LargeGroup {
  static final int PARTITIONS = 1000;
  private static final int MEMBERS = 200;

  final String id = UUID.randomUUID().toString();
  private final Map<Object, Collection<Integer>> shares = new HashMap<>();
  private final CompletableFuture<Long> stableAt = new CompletableFuture<>();
  private final CountDownLatch ended = new CountDownLatch(1);
  private int settled;

  private LargeGroup() {}

  static Readings untilStable(String address, String protocol) throws Exception {
    LargeGroup group = new LargeGroup();
    GroupTimers.setHeartbeat(address, group.id, 100);
    return group.run(
        address, protocol.equals("classic") ? ClassicPlayer::play : ConsumerPlayer::play);
  }

  /** Notes what a member owns from now on. */
  synchronized void owns(Object member, Collection<Integer> partitions) {
    Collection<Integer> before = shares.put(member, partitions);
    settled += (isFair(partitions) ? 1 : 0) - (before != null && isFair(before) ? 1 : 0);
    if (settled == MEMBERS
        && shares.values().stream().flatMap(Collection::stream).distinct().count() == PARTITIONS) {
      stableAt.complete(System.nanoTime());
    }
  }

  /** Waits until the next heartbeat is due, and returns false if the measurement has ended. */
  boolean goesOnAfter(int millis) throws InterruptedException {
    return !ended.await(millis, TimeUnit.MILLISECONDS);
  }

  private static boolean isFair(Collection<Integer> share) {
    return share.size() == PARTITIONS / MEMBERS;
  }

  private Readings run(String address, Player player) throws Exception {
    List<RawClient> clients = new ArrayList<>();
    CompletableFuture<Void> go = new CompletableFuture<>();
    try {
      while (clients.size() < MEMBERS) {
        RawClient client = new RawClient(address);
        clients.add(client);
        await()
            .pollDelay(Duration.ZERO)
            .pollInSameThread()
            .atMost(Duration.ofMinutes(1))
            .until(() -> hasCoordinator(client));
        new Thread(() -> play(player, client, go)).start();
      }
      long start = System.nanoTime();
      go.complete(null);
      return new Readings().add("stable", (stableAt.get(2, TimeUnit.MINUTES) - start) / 1e6);
    } finally {
      ended.countDown();
      for (RawClient client : clients) {
        client.close();
      }
    }
  }

  // Kafka creates and loads its offsets topic on first use.
  private boolean hasCoordinator(RawClient client) throws IOException {
    HeartbeatRequestData probe = new HeartbeatRequestData().setGroupId(id).setMemberId("nobody");
    client.call(new FindCoordinatorRequestData().setKey(id), 3, new FindCoordinatorResponseData());
    return client.call(probe, 4, new HeartbeatResponseData()).errorCode()
        == Errors.UNKNOWN_MEMBER_ID.code();
  }

  private void play(Player player, RawClient client, CompletableFuture<Void> go) {
    go.join();
    try {
      player.play(this, client);
    } catch (IOException | InterruptedException | RuntimeException e) {
      // The closing of the socket at the end comes too late to count.
      stableAt.completeExceptionally(e);
    }
  }

  private interface Player {
    void play(LargeGroup group, RawClient client) throws IOException, InterruptedException;
  }
}
