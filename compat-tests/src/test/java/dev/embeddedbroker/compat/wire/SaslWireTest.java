package dev.embeddedbroker.compat.wire;

import static dev.embeddedbroker.compat.wire.Sasl.authenticate;
import static dev.embeddedbroker.compat.wire.Sasl.handshake;
import static dev.embeddedbroker.compat.wire.Sasl.plain;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import dev.embeddedbroker.Api;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.kafka.common.message.AlterUserScramCredentialsRequestData;
import org.apache.kafka.common.message.AlterUserScramCredentialsRequestData.ScramCredentialDeletion;
import org.apache.kafka.common.message.AlterUserScramCredentialsRequestData.ScramCredentialUpsertion;
import org.apache.kafka.common.message.ApiVersionsRequestData;
import org.apache.kafka.common.message.DescribeGroupsRequestData;
import org.apache.kafka.common.message.DescribeUserScramCredentialsRequestData;
import org.apache.kafka.common.message.DescribeUserScramCredentialsResponseData;
import org.apache.kafka.common.message.HeartbeatRequestData;
import org.apache.kafka.common.message.ListGroupsRequestData;
import org.apache.kafka.common.message.MetadataRequestData;
import org.apache.kafka.common.message.SaslAuthenticateResponseData;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.security.scram.internals.ScramMechanism;

/** Logging in, and the SCRAM credential APIs. */
class SaslWireTest {
  @WireCase(Api.SASL_HANDSHAKE)
  void handshakeWithNoSasl(Wire wire) {
    wire.call(handshake("PLAIN"));
    wire.call(handshake("GSSAPI"));
  }

  @WireCase(Api.SASL_AUTHENTICATE)
  void authenticateWithNoSasl(Wire wire) {
    wire.call(authenticate(plain("alice", "alice-pw")));
    wire.call(authenticate(""));
  }

  @WireCase(value = Api.SASL_HANDSHAKE, on = SecuredBrokers.class)
  void handshakeNamesTheMechanisms(Wire wire) {
    wire.connectBare(0).call(handshake("SCRAM-SHA-512"));
    Link unknown = wire.connectBare(0);
    unknown.call(handshake("plain"));
    unknown.expectClosed();
  }

  @WireCase(value = Api.SASL_HANDSHAKE, on = SecuredBrokers.class)
  void beforeTheHandshakeOnlyOneApiVersionsIsServed(Wire wire) {
    wire.connectBare(0).send(new MetadataRequestData()).expectClosed();
    wire.connectBare(0).send(authenticate(plain("alice", "alice-pw"))).expectClosed();
    Link twice = wire.connectBare(0);
    twice.quietly(new ApiVersionsRequestData(), 0);
    twice.send(new ApiVersionsRequestData(), 0).expectClosed();
    Link tooNew = wire.connectBare(0);
    tooNew.call(new ApiVersionsRequestData(), 99);
    tooNew.quietly(new ApiVersionsRequestData(), 0);
    tooNew.call(handshake("PLAIN"));
  }

  @WireCase(value = Api.SASL_HANDSHAKE, to = 0, on = SecuredBrokers.class)
  void bareTokensFollowVersionZero(Wire wire) {
    for (String password : List.of("alice-pw", "wrong")) {
      Link link = wire.connectBare(0);
      link.call(handshake("PLAIN"));
      byte[] token = plain("alice", password).getBytes(UTF_8);
      link.write(
          ByteBuffer.allocate(Integer.BYTES + token.length)
              .putInt(token.length)
              .put(token)
              .array());
      byte[] answer = link.readFrame();
      wire.compare(password, answer == null ? "closed" : answer);
      if (answer != null) {
        link.call(new DescribeGroupsRequestData().setGroups(List.of(wire.name("g"))));
      }
    }
  }

  @WireCase(value = Api.SASL_AUTHENTICATE, on = SecuredBrokers.class)
  void plainLogin(Wire wire) {
    Link link = begin(wire, "PLAIN");
    link.call(authenticate("alice" + plain("alice", "alice-pw")));
    link.call(authenticate(plain("admin", "admin-pw")));
    link.call(new DescribeGroupsRequestData().setGroups(List.of(wire.name("g"))));
    for (String bad :
        List.of(
            plain("alice", "wrong"),
            plain("nobody", "pw"),
            plain("", "pw"),
            plain("alice", ""),
            "admin" + plain("alice", "alice-pw"),
            "",
            "a\0b",
            "a\0b\0c\0d\0e")) {
      fail(begin(wire, "PLAIN"), bad);
    }
  }

  @WireCase(value = Api.SASL_AUTHENTICATE, on = SecuredBrokers.class)
  void bearerLogin(Wire wire) {
    String good = Sasl.bearer("carol", Duration.ofHours(2));
    begin(wire, "OAUTHBEARER").call(authenticate(good));
    begin(wire, "OAUTHBEARER")
        .call(authenticate(good.replace("n,,", "n,a=carol,").replace("\1\1", "\1trace=1\1\1")));
    fail(begin(wire, "OAUTHBEARER"), good.replace("n,,", "n,a=admin,"));
    fail(begin(wire, "OAUTHBEARER"), "nonsense");
    fail(begin(wire, "OAUTHBEARER"), good.replace("\1\1", "\1bad_key=1\1\1"));
    fail(begin(wire, "SCRAM-SHA-256"), "n,,n=jos\u00e9,r=nonce");
    fail(begin(wire, "SCRAM-SHA-256"), "n,,n=alice,r=nonce,bad_key=1");
    for (String rejected :
        List.of(
            Sasl.bearer("carol", Duration.ofHours(-1)),
            Sasl.bearer("{\"sub\":\"carol\"}"),
            Sasl.bearer("{\"exp\":9999999999}"),
            Sasl.bearer("{\"sub\":\"carol\",\"iat\":4000000000,\"exp\":4000000001}"),
            Sasl.bearer("{nonsense"))) {
      Link link = begin(wire, "OAUTHBEARER");
      link.call(authenticate(rejected));
      fail(link, "\1");
    }
  }

  @WireCase(value = Api.SASL_AUTHENTICATE, on = SecuredBrokers.class)
  void scramLogin(Wire wire) {
    for (ScramMechanism mechanism : ScramMechanism.values()) {
      String user = wire.name("user" + mechanism.type());
      wire.quietly(upserting(Sasl.credential(user, mechanism, "pässword")));
      // Kafka's broker learns of a credential a moment after the reply.
      await()
          .atMost(Duration.ofMinutes(1))
          .pollInSameThread()
          .pollDelay(Duration.ZERO)
          .until(
              () ->
                  Sasl.scram(wire.connectBare(0), mechanism, user, "pässword", "").errorCode()
                      == 0);
      wire.compare("good", Sasl.scram(wire.connectBare(0), mechanism, user, "pässword", ""));
      wire.compare("wrong", Sasl.scram(wire.connectBare(0), mechanism, user, "password", ""));
      for (String bad :
          List.of(
              "n,,n=nobody,r=1",
              "n,a=admin,n=" + user + ",r=1",
              "n,,n=" + user + ",r=1,tokenauth=true",
              "p=tls-unique,,n=" + user + ",r=1")) {
        fail(begin(wire, mechanism.mechanismName()), bad);
      }
    }
  }

  @WireCase(value = Api.SASL_AUTHENTICATE, on = SecuredBrokers.class)
  void reauthentication(Wire wire) {
    Link same = wire.connect();
    same.call(handshake("PLAIN"));
    same.call(authenticate(plain("admin", "admin-pw")));
    same.call(new DescribeGroupsRequestData().setGroups(List.of(wire.group("g"))));

    Link otherUser = wire.connect();
    otherUser.call(handshake("PLAIN"));
    fail(otherUser, plain("alice", "alice-pw"));

    Link otherMechanism = wire.connect();
    otherMechanism.call(handshake("OAUTHBEARER"));
    otherMechanism.send(authenticate(Sasl.bearer("admin", Duration.ofHours(2)))).expectClosed();
  }

  @WireCase(value = Api.SASL_AUTHENTICATE, from = 2, on = SecuredBrokers.class)
  void aSessionEndsWithItsToken(Wire wire) {
    // A token that has run out before the login is refused, so give it longer until one gets in.
    Link link;
    Duration lifetime = Duration.ofSeconds(1);
    do {
      lifetime = lifetime.multipliedBy(2);
      link = begin(wire, "OAUTHBEARER");
    } while (link.<SaslAuthenticateResponseData>quietly(
                authenticate(Sasl.bearer("carol", lifetime)))
            .authBytes()
            .length
        > 0);
    Link session = link;
    await()
        .atMost(Duration.ofMinutes(2))
        .pollInSameThread()
        .until(
            () -> {
              session.send(new ListGroupsRequestData());
              return session.readFrame() == null;
            });
    begin(wire, "PLAIN").call(authenticate(plain("alice", "alice-pw")));
  }

  @WireCase(value = Api.SASL_HANDSHAKE, from = 1, on = SecuredBrokers.class)
  void anotherRequestDuringTheLoginEndsIt(Wire wire) {
    for (ApiMessage request :
        List.of(
            handshake("PLAIN"),
            new HeartbeatRequestData().setGroupId("g"),
            new DescribeGroupsRequestData().setGroups(List.of("g")))) {
      Link link = begin(wire, "PLAIN");
      link.call(request);
      link.expectClosed();
    }
  }

  @WireCase(value = Api.ALTER_USER_SCRAM_CREDENTIALS, on = SecuredBrokers.class)
  void altersEachUserOnce(Wire wire) {
    Function<String, ScramCredentialUpsertion> of =
        label -> Sasl.credential(wire.name(label), ScramMechanism.SCRAM_SHA_256, "pw");
    wire.call(
        upserting(
            of.apply("a"),
            of.apply("b"),
            of.apply("twice"),
            of.apply("twice").setMechanism((byte) 2),
            of.apply("few").setIterations(4095),
            of.apply("many").setIterations(16_385),
            of.apply("odd").setMechanism((byte) 3),
            of.apply("x").setName(""),
            of.apply("empty").setSaltedPassword(new byte[0])));
    wire.call(
        upserting(of.apply("b"))
            .setDeletions(
                List.of(
                    deletion(wire.name("a"), 1),
                    deletion(wire.name("b"), 1),
                    deletion(wire.name("none"), 1),
                    deletion(wire.name("odd"), 0))));
    wire.call(
        upserting()
            .setDeletions(List.of(deletion(wire.name("a"), 1), deletion(wire.name("b"), 2))));
  }

  @WireCase(Api.DESCRIBE_USER_SCRAM_CREDENTIALS)
  void describesCredentialsEvenWithNoSasl(Wire wire) {
    String user = wire.name("user");
    wire.call(upserting(Sasl.credential(user, ScramMechanism.SCRAM_SHA_256, "pw")));
    wire.call(
        upserting(Sasl.credential(user, ScramMechanism.SCRAM_SHA_512, "pw").setIterations(8192)));
    wire.eventually(
        describing(user),
        (DescribeUserScramCredentialsResponseData found) ->
            found.results().get(0).credentialInfos().size() == 2);
    wire.call(describing(user, user, wire.name("none")));
    for (var all : List.of(describing(), describing().setUsers(null))) {
      wire.callForOwnEntries(all);
    }
    wire.call(upserting().setDeletions(List.of(deletion(user, 1))));
    wire.call(upserting().setDeletions(List.of(deletion(user, 2))));
    wire.eventually(
        describing(user),
        (DescribeUserScramCredentialsResponseData found) ->
            found.results().get(0).errorCode() != 0);
  }

  private static Link begin(Wire wire, String mechanism) {
    Link link = wire.connectBare(0);
    link.quietly(handshake(mechanism), 1);
    return link;
  }

  private static void fail(Link link, String message) {
    link.call(authenticate(message));
    link.expectClosed();
  }

  private static AlterUserScramCredentialsRequestData upserting(
      ScramCredentialUpsertion... upsertions) {
    return new AlterUserScramCredentialsRequestData().setUpsertions(List.of(upsertions));
  }

  private static ScramCredentialDeletion deletion(String user, int mechanism) {
    return new ScramCredentialDeletion().setName(user).setMechanism((byte) mechanism);
  }

  private static DescribeUserScramCredentialsRequestData describing(String... users) {
    return new DescribeUserScramCredentialsRequestData()
        .setUsers(
            Stream.of(users)
                .map(user -> new DescribeUserScramCredentialsRequestData.UserName().setName(user))
                .toList());
  }
}
