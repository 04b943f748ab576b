package dev.embeddedbroker.compat.wire;

import static org.assertj.core.api.Assertions.assertThat;

import dev.embeddedbroker.Api;
import java.util.Base64;
import java.util.List;
import java.util.stream.Stream;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.message.CreateDelegationTokenRequestData;
import org.apache.kafka.common.message.CreateDelegationTokenResponseData;
import org.apache.kafka.common.message.DescribeDelegationTokenRequestData;
import org.apache.kafka.common.message.DescribeDelegationTokenResponseData;
import org.apache.kafka.common.message.DescribeGroupsRequestData;
import org.apache.kafka.common.message.ExpireDelegationTokenRequestData;
import org.apache.kafka.common.message.ExpireDelegationTokenResponseData;
import org.apache.kafka.common.message.RenewDelegationTokenRequestData;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.resource.ResourceType;
import org.apache.kafka.common.security.scram.internals.ScramMechanism;

/**
 * The four delegation token APIs, and logging in with a token. Kafka hashes each new or changed
 * token on the thread that applies all metadata, so these scripts run alone: any other would queue
 * behind the hashing.
 */
class DelegationTokenWireTest {
  private static final long HOUR = 3_600_000;

  @WireCase(value = Api.CREATE_DELEGATION_TOKEN, on = SecuredBrokers.class, alone = true)
  void creates(Wire wire) {
    Link owner = SecuredBrokers.connectAs(wire, wire.name("owner"));
    for (long lifetime : new long[] {-1, 5 * HOUR, Long.MAX_VALUE}) {
      awaitHashed(wire, owner.call(creating(wire.name("renewer")).setMaxLifetimeMs(lifetime)));
    }
    var byGroup = creating("staff");
    byGroup.renewers().get(0).setPrincipalType("Group");
    owner.call(byGroup);
    var forAnother =
        creating().setOwnerPrincipalType("User").setOwnerPrincipalName(wire.name("another"));
    awaitHashed(wire, owner.call(forAnother));
    awaitHashed(wire, wire.call(forAnother));
  }

  @WireCase(value = Api.CREATE_DELEGATION_TOKEN, from = 3, on = SecuredBrokers.class, alone = true)
  void aTokenLogsInAsItsOwnerAndGivesNoFurtherTokens(Wire wire) {
    String owner = wire.name("owner");
    var token = issue(wire, owner);
    AclWireTest.create(
        wire,
        owner,
        AclWireTest.allow(owner, ResourceType.GROUP, wire.group("own"), AclOperation.READ));
    Link link = wire.connectBare(0);
    wire.compare("good", logIn(link, token.tokenId(), token.hmac()));
    link.call(
        new DescribeGroupsRequestData().setGroups(List.of(wire.name("own"), wire.name("other"))));
    link.call(creating());
    link.call(renewing(token.hmac(), 1));
    link.call(expiring(token.hmac(), 1));
    link.call(describing(owner));
    wire.compare("wrong", logIn(wire.connectBare(0), token.tokenId(), new byte[64]));
  }

  @WireCase(value = Api.RENEW_DELEGATION_TOKEN, on = SecuredBrokers.class, alone = true)
  void renews(Wire wire) {
    byte[] hmac = issue(wire, wire.name("owner")).hmac();
    Link renewer = SecuredBrokers.connectAs(wire, wire.name("renewer"));
    for (long period : new long[] {2 * HOUR, -1, Long.MAX_VALUE}) {
      renewer.call(renewing(hmac, period));
    }
    renewer.call(renewing(new byte[3], HOUR));
    wire.call(renewing(hmac, HOUR));
    lapse(wire, renewer, hmac);
    renewer.call(renewing(hmac, HOUR));
  }

  @WireCase(value = Api.EXPIRE_DELEGATION_TOKEN, on = SecuredBrokers.class, alone = true)
  void expires(Wire wire) {
    byte[] hmac = issue(wire, wire.name("owner")).hmac();
    Link owner = SecuredBrokers.connectAs(wire, wire.name("owner"));
    owner.call(expiring(hmac, 3 * HOUR));
    owner.call(expiring(hmac, Long.MAX_VALUE));
    wire.call(expiring(hmac, -1));
    lapse(wire, owner, hmac);
    owner.call(expiring(hmac, HOUR));
    owner.call(expiring(hmac, -1));
    owner.eventually(
        expiring(hmac, HOUR),
        (ExpireDelegationTokenResponseData response) ->
            response.errorCode() == Errors.DELEGATION_TOKEN_NOT_FOUND.code());
  }

  @WireCase(value = Api.DESCRIBE_DELEGATION_TOKEN, on = SecuredBrokers.class, alone = true)
  void describesToThoseConcerned(Wire wire) {
    String owner = wire.name("owner");
    var token = issue(wire, owner);
    AclWireTest.create(
        wire,
        wire.name("byToken"),
        AclWireTest.allow(
            wire.name("byToken"),
            ResourceType.DELEGATION_TOKEN,
            token.tokenId(),
            AclOperation.DESCRIBE));
    AclWireTest.create(
        wire,
        wire.name("byOwner"),
        AclWireTest.allow(
            wire.name("byOwner"),
            ResourceType.USER,
            "User:" + owner,
            AclOperation.DESCRIBE_TOKENS));
    for (String label : List.of("owner", "renewer", "byToken", "byOwner", "stranger")) {
      SecuredBrokers.connectAs(wire, wire.name(label)).call(describing().setOwners(null));
    }
    wire.call(describing(wire.name("renewer")));
    wire.call(describing(wire.name("stranger")));
    wire.call(describing());
  }

  @WireCase(Api.CREATE_DELEGATION_TOKEN)
  void anonymousClientsMayUseNoTokenApi(Wire wire) {
    wire.call(creating());
    wire.call(renewing(new byte[1], 1));
    wire.call(expiring(new byte[1], 1));
    wire.call(describing("alice"));
  }

  private static CreateDelegationTokenResponseData issue(Wire wire, String owner) {
    Link link = SecuredBrokers.connectAs(wire, owner);
    CreateDelegationTokenResponseData token = link.quietly(creating(wire.name("renewer")));
    assertThat(token.errorCode()).isZero();
    awaitHashed(wire, token);
    return token;
  }

  /** Kafka answers before it has hashed a token, and describes it only afterwards. */
  private static void awaitHashed(Wire wire, CreateDelegationTokenResponseData created) {
    if (created.errorCode() == Errors.NONE.code()) {
      wire.settle(
          describing().setOwners(null),
          (DescribeDelegationTokenResponseData found) ->
              found.tokens().stream().anyMatch(token -> token.tokenId().equals(created.tokenId())));
    }
  }

  private static void lapse(Wire wire, Link renewer, byte[] hmac) {
    ExpireDelegationTokenResponseData lapsed = renewer.quietly(expiring(hmac, 0));
    wire.settle(
        describing(wire.name("owner")),
        (DescribeDelegationTokenResponseData found) ->
            found.tokens().get(0).expiryTimestamp() == lapsed.expiryTimestampMs()
                && System.currentTimeMillis() > lapsed.expiryTimestampMs());
  }

  private static ApiMessage logIn(Link link, String tokenId, byte[] hmac) {
    return Sasl.scram(
        link,
        ScramMechanism.SCRAM_SHA_256,
        tokenId,
        Base64.getEncoder().encodeToString(hmac),
        ",tokenauth=true");
  }

  private static CreateDelegationTokenRequestData creating(String... renewers) {
    return new CreateDelegationTokenRequestData()
        .setRenewers(
            Stream.of(renewers)
                .map(
                    name ->
                        new CreateDelegationTokenRequestData.CreatableRenewers()
                            .setPrincipalType("User")
                            .setPrincipalName(name))
                .toList());
  }

  private static RenewDelegationTokenRequestData renewing(byte[] hmac, long period) {
    return new RenewDelegationTokenRequestData().setHmac(hmac).setRenewPeriodMs(period);
  }

  private static ExpireDelegationTokenRequestData expiring(byte[] hmac, long period) {
    return new ExpireDelegationTokenRequestData().setHmac(hmac).setExpiryTimePeriodMs(period);
  }

  private static DescribeDelegationTokenRequestData describing(String... owners) {
    return new DescribeDelegationTokenRequestData()
        .setOwners(
            Stream.of(owners)
                .map(
                    name ->
                        new DescribeDelegationTokenRequestData.DescribeDelegationTokenOwner()
                            .setPrincipalType("User")
                            .setPrincipalName(name))
                .toList());
  }
}
