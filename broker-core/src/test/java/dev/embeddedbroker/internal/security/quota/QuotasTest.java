package dev.embeddedbroker.internal.security.quota;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.embeddedbroker.internal.config.Configs;
import dev.embeddedbroker.internal.protocol.Caller;
import dev.embeddedbroker.internal.protocol.Peer;
import dev.embeddedbroker.internal.protocol.Refusal;
import dev.embeddedbroker.internal.time.ManualTime;
import java.net.InetAddress;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import org.junit.jupiter.api.Test;

class QuotasTest {
  private static final Optional<String> DEFAULT = Optional.empty();

  private final ManualTime time = new ManualTime();
  private final Quotas quotas = new Quotas(new Configs(Map.of(), 1, false).broker(), time);

  @Test
  void theMostSpecificQuotaWins() {
    Optional<String> alice = Optional.of("alice");
    Optional<String> app = Optional.of("app");
    List<Map<String, Optional<String>>> weakestFirst =
        List.of(
            Map.of("client-id", DEFAULT),
            Map.of("client-id", app),
            Map.of("user", DEFAULT),
            Map.of("user", DEFAULT, "client-id", DEFAULT),
            Map.of("user", DEFAULT, "client-id", app),
            Map.of("user", alice),
            Map.of("user", alice, "client-id", DEFAULT),
            Map.of("user", alice, "client-id", app));
    for (int rank = 1; rank <= weakestFirst.size(); rank++) {
      set(weakestFirst.get(rank - 1), QuotaKind.FETCHED_BYTES, rank);
      assertThat(quotas.maxFetchBytes(caller("alice", "app", 0))).isEqualTo(10 * rank);
    }
  }

  @Test
  void aUsersClientsShareItsQuotaOnEachNode() {
    set(Map.of("user", DEFAULT), QuotaKind.PRODUCED_BYTES, 100);
    assertThat(produce(caller("alice", "one", 0), 1000)).isZero();
    assertThat(produce(caller("alice", "two", 0), 50)).isEqualTo(500);
    assertThat(produce(caller("alice", "two", 1), 50)).isZero();
    assertThat(produce(caller("bob", "two", 0), 50)).isZero();
  }

  @Test
  void useIsForgottenInRealTimeOnly() {
    set(Map.of("user", DEFAULT), QuotaKind.PRODUCED_BYTES, 100);
    Caller alice = caller("alice", "app", 0);
    assertThat(produce(alice, 2000)).isEqualTo(10_000);
    time.brokerTime().advance(60_000);
    assertThat(produce(alice, 0)).isEqualTo(10_000);
    time.pass(11_000);
    assertThat(produce(alice, 1000)).isZero();
  }

  @Test
  void slowRequestsCostAtMostOneSample() {
    set(Map.of("user", DEFAULT), QuotaKind.REQUEST_TIME, 1);
    assertThat(quotas.charge(QuotaKind.REQUEST_TIME, caller("alice", "app", 0), 500))
        .isEqualTo(1000);
  }

  @Test
  void mutationsMayOverdrawOnceAndThenWait() {
    set(Map.of("user", DEFAULT), QuotaKind.MUTATIONS, 1);
    Caller alice = caller("alice", "app", 0);
    quotas.chargeMutations(alice, 13, true);
    assertThatThrownBy(() -> quotas.chargeMutations(alice, 1, true)).isInstanceOf(Refusal.class);
    assertThat(quotas.takeMutationThrottle()).isEqualTo(2000);
    time.pass(2000);
    quotas.chargeMutations(alice, 1, true);
    assertThat(quotas.takeMutationThrottle()).isZero();
  }

  private int produce(Caller caller, int bytes) {
    return quotas.charge(QuotaKind.PRODUCED_BYTES, caller, bytes);
  }

  private void set(Map<String, Optional<String>> entity, QuotaKind kind, double value) {
    quotas.plan(new QuotaEntity(entity), Map.of(kind.key(), OptionalDouble.of(value))).run();
  }

  private static Caller caller(String user, String clientId, int node) {
    Peer peer = new Peer(node, InetAddress.getLoopbackAddress());
    peer.authenticatedAs("User:" + user);
    return new Caller(peer, clientId, (short) 0);
  }
}
