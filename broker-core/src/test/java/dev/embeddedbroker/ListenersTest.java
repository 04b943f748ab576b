package dev.embeddedbroker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.embeddedbroker.internal.runtime.BrokerBuilder;
import java.io.IOException;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.KeyStore;
import java.security.Signature;
import java.security.interfaces.RSAPublicKey;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.message.MetadataRequestData;
import org.apache.kafka.common.message.MetadataResponseData;
import org.apache.kafka.common.message.SaslAuthenticateRequestData;
import org.apache.kafka.common.message.SaslAuthenticateResponseData;
import org.apache.kafka.common.message.SaslHandshakeRequestData;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The listeners and security of a pasted server.properties. */
class ListenersTest {
  private static final String JAAS =
      "org.apache.kafka.common.security.plain.PlainLoginModule required ";

  @TempDir static Path folder;

  @BeforeAll
  static void makeStores() throws Exception {
    String keytool = Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
    Process made =
        new ProcessBuilder(
                (keytool
                        + " -genkeypair -alias own -keyalg EC -dname CN=own -ext san=dns:localhost -storepass secret -keystore own.p12")
                    .split(" "))
            .directory(folder.toFile())
            .start();
    assertThat(made.waitFor()).isZero();
    KeyStore own = KeyStore.getInstance(folder.resolve("own.p12").toFile(), "secret".toCharArray());
    var key = own.getKey("own", "secret".toCharArray());
    KeyStore jks = KeyStore.getInstance("JKS");
    jks.load(null, null);
    jks.setKeyEntry("own", key, "secret".toCharArray(), own.getCertificateChain("own"));
    try (var out = Files.newOutputStream(folder.resolve("own.jks"))) {
      jks.store(out, "secret".toCharArray());
    }
    Files.writeString(
        folder.resolve("own.pem"),
        pem("PRIVATE KEY", key.getEncoded())
            + pem("CERTIFICATE", own.getCertificate("own").getEncoded()));
  }

  @Test
  void eachListenerHasItsOwnLoginAndUsersComeFromJaas() throws Exception {
    try (Broker broker =
        start(
            "listeners=INSIDE://:0,OUTSIDE://:0,CONTROLLER://:9093",
            "listener.security.protocol.map=INSIDE:PLAINTEXT,OUTSIDE:SASL_PLAINTEXT,CONTROLLER:PLAINTEXT",
            "controller.listener.names=CONTROLLER",
            "inter.broker.listener.name=INSIDE",
            "sasl.enabled.mechanisms=PLAIN",
            "authorizer.class.name=org.apache.kafka.metadata.authorizer.StandardAuthorizer",
            "super.users=User:alice;User:ANONYMOUS",
            "listener.name.outside.plain.sasl.jaas.config="
                + JAAS
                + "user_alice=\"a\" user_admin=\"b\";")) {
      assertThat(broker.bootstrapServers())
          .isEqualTo(broker.listener("outside").bootstrapServers());
      assertThat(writes(broker.clientConfig())).isTrue();
      assertThat(writes(broker.clientConfig("alice"))).isTrue();
      assertThat(writes(broker.clientConfig("admin")))
          .as("An admin of the user's own is no super user")
          .isFalse();
      assertThat(writes(Map.of("bootstrap.servers", broker.bootstrapServers()))).isFalse();
      assertThat(writes(Map.of("bootstrap.servers", broker.listener("INSIDE").bootstrapServers())))
          .isTrue();
      assertThatIllegalArgumentException().isThrownBy(() -> broker.listener("CONTROLLER"));
    }
  }

  @ParameterizedTest
  @CsvSource({"PKCS12, own.p12", "JKS, own.jks", "PEM, own.pem"})
  void ownStoresAreServedAndTrusted(String type, String file) throws Exception {
    List<String> lines =
        new ArrayList<>(
            List.of("listeners=SSL://:0", "listener.name.ssl.ssl.client.auth=required"));
    Map<String, Object> client = new HashMap<>(Map.of("security.protocol", "SSL"));
    for (String store : List.of("ssl.truststore", "ssl.keystore")) {
      client.putAll(
          Map.of(
              store + ".type",
              "PKCS12",
              store + ".location",
              folder.resolve("own.p12").toString(),
              store + ".password",
              "secret"));
      lines.addAll(List.of(store + ".type=" + type, store + ".location=" + folder.resolve(file)));
      if (!type.equals("PEM")) {
        lines.add(store + ".password=secret");
      }
    }
    try (Broker broker = start(lines.toArray(String[]::new))) {
      client.put("bootstrap.servers", broker.bootstrapServers());
      assertThat(writes(client)).isTrue();
      assertThat(writes(broker.clientConfig())).isTrue();
      client.keySet().removeIf(name -> name.startsWith("ssl.keystore"));
      assertThat(writes(client)).isFalse();
    }
  }

  @ParameterizedTest
  @CsvSource({"ssl.client.auth, true", "listener.name.sasl_ssl.ssl.client.auth, false"})
  void besideALoginOnlyThePrefixedConfigAsksForACertificate(String name, boolean getsIn)
      throws Exception {
    try (Broker broker =
        start(
            "listeners=SASL_SSL://:0",
            "sasl.enabled.mechanisms=SCRAM-SHA-256",
            name + "=required")) {
      Map<String, Object> client = new HashMap<>(broker.clientConfig());
      client.keySet().removeIf(setting -> setting.startsWith("ssl.keystore"));
      assertThat(writes(client)).isEqualTo(getsIn);
    }
  }

  @Test
  void clientsAreToldTheAdvertisedAddressOfTheListenerThatTheyAskOn() throws Exception {
    try (Broker broker =
            start(
                "listeners=A://:0,B://127.0.0.1:0",
                "advertised.listeners=B://proxy.invalid:1234",
                "listener.security.protocol.map=A:PLAINTEXT,B:PLAINTEXT");
        RawClient client = new RawClient("127.0.0.1:" + broker.listener("B").boundPort(0))) {
      MetadataResponseData response = client.call(new MetadataRequestData(), 12);
      assertThat(response.brokers())
          .extracting(node -> node.host() + ":" + node.port())
          .containsExactly("proxy.invalid:1234");
      broker.node(0).stop();
      broker.node(0).start();
      assertThat(writes(broker.clientConfig())).isTrue();
    }
  }

  @Test
  void portsAndHostsAreThoseOfTheConfig() {
    var listeners =
        new BrokerBuilder()
            .nodes(2)
            .config("listeners", "PLAINTEXT://[::1]:19092,SSL://:29092")
            .checked()
            .listeners();
    assertThat(listeners)
        .flatExtracting(listener -> listener.bound())
        .map(Object::toString)
        .containsExactly(
            "PLAINTEXT://[::1]:19092",
            "PLAINTEXT://[::1]:19093",
            "SSL://127.0.0.1:29092",
            "SSL://127.0.0.1:29093");
  }

  @Test
  void tokenNeedsASignatureOfTheKeySetAndTheListenersAudience() throws Exception {
    KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
    generator.initialize(1024);
    KeyPair trusted = generator.generateKeyPair();
    RSAPublicKey key = (RSAPublicKey) trusted.getPublic();
    Path keys =
        Files.writeString(
            folder.resolve("keys.json"),
            "{\"keys\":[{\"kty\":\"RSA\",\"n\":\"%s\",\"e\":\"%s\"}]}"
                .formatted(
                    base64(key.getModulus().toByteArray()),
                    base64(key.getPublicExponent().toByteArray())));
    String prefix = "listener.name.sasl_plaintext.";
    try (Broker broker =
        start(
            "listeners=SASL_PLAINTEXT://:0",
            prefix + "sasl.enabled.mechanisms=OAUTHBEARER",
            prefix + "oauthbearer.connections.max.reauth.ms=60000",
            prefix + "sasl.oauthbearer.jwks.endpoint.url=" + keys.toUri(),
            prefix + "sasl.oauthbearer.expected.audience=shop")) {
      assertThat(session(broker, trusted, "\"aud\":\"shop\",\"iat\":1")).isEqualTo(60_000);
      assertThat(session(broker, trusted, "\"aud\":\"other\",\"iat\":1")).isZero();
      assertThat(session(broker, trusted, "\"aud\":\"shop\"")).isZero();
      assertThat(session(broker, generator.generateKeyPair(), "\"aud\":\"shop\",\"iat\":1"))
          .isZero();
      assertThat(writes(broker.clientConfig())).isTrue();
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "listeners=localhost:9092 | NAME://host:port",
        "listeners=X://:0 | listener.security.protocol.map",
        "listeners=SASL_SSL://:0 | GSSAPI",
        "advertised.listeners=OTHER://a:1 | listeners has only",
        "advertised.listeners=PLAINTEXT://0.0.0.0:1 | no client can connect",
        "listeners=SSL://:0&ssl.keystore.location=missing.jks&ssl.keystore.password=hunter2 | missing.jks",
        "listeners=SASL_PLAINTEXT://:0&sasl.enabled.mechanisms=PLAIN&listener.name.sasl_plaintext.plain.sasl.jaas.config=M required hunter2 | is not of the form",
        "a=b&log.dirs=C:\\users\\x | Line 2"
      })
  void mistakeIsNamedWithNoSecret(String lines, String message) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> start(lines.split("&")))
        .withMessageContaining(message)
        .withMessageNotContaining("hunter2");
  }

  @Test
  void idleConnectionIsClosed() throws Exception {
    try (Broker broker = start("connections.max.idle.ms=50");
        Socket socket = new Socket("127.0.0.1", broker.listener("PLAINTEXT").boundPort(0))) {
      socket.setSoTimeout(30_000);
      assertThat(socket.getInputStream().read()).isEqualTo(-1);
    }
  }

  private static Broker start(String... lines) throws IOException {
    return Broker.builder()
        .topic("t", 1)
        .configFile(
            Files.write(Files.createTempFile(folder, "server", ".properties"), List.of(lines)))
        .start();
  }

  private static boolean writes(Map<String, Object> clientConfig) throws InterruptedException {
    Map<String, Object> config = new HashMap<>(clientConfig);
    // A client with no login is only ever hung up on.
    config.put("max.block.ms", config.size() == 1 ? 5000 : 60_000);
    try (var producer =
        new KafkaProducer<>(config, new StringSerializer(), new StringSerializer())) {
      producer.send(new ProducerRecord<>("t", "tea")).get();
      return true;
    } catch (ExecutionException | KafkaException refused) {
      return false;
    }
  }

  private static long session(Broker broker, KeyPair signer, String claims) throws Exception {
    String content =
        base64("{\"alg\":\"RS256\"}".getBytes(StandardCharsets.UTF_8))
            + "."
            + base64(
                ("{\"sub\":\"a\",\"exp\":9999999999," + claims + "}")
                    .getBytes(StandardCharsets.UTF_8));
    Signature signature = Signature.getInstance("SHA256withRSA");
    signature.initSign(signer.getPrivate());
    signature.update(content.getBytes(StandardCharsets.UTF_8));
    try (RawClient client = new RawClient(broker)) {
      client.call(new SaslHandshakeRequestData().setMechanism("OAUTHBEARER"), 1);
      SaslAuthenticateResponseData response =
          client.call(
              new SaslAuthenticateRequestData()
                  .setAuthBytes(
                      ("n,,\1auth=Bearer " + content + "." + base64(signature.sign()) + "\1\1")
                          .getBytes(StandardCharsets.UTF_8)),
              2);
      return response.sessionLifetimeMs();
    }
  }

  private static String base64(byte[] bytes) {
    return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
  }

  private static String pem(String label, byte[] der) {
    return "-----BEGIN %s-----\n%s\n-----END %s-----\n"
        .formatted(label, Base64.getMimeEncoder().encodeToString(der), label);
  }
}
