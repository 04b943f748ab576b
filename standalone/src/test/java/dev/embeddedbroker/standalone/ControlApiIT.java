package dev.embeddedbroker.standalone;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The control API of the built jar. Bodies are written with single quotes. */
class ControlApiIT {
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private static Program jar;
  private static String root;

  private String url;
  private String address;

  @BeforeAll
  static void start() throws IOException {
    jar = Program.standalone("--port=0", "--control-port=0");
    root = jar.awaitLine("Control API and live report at ");
  }

  @AfterAll
  static void staysSilent() throws Exception {
    try (Program ending = jar) {
      assertThat(ending.stop()).isEmpty();
    }
  }

  @BeforeEach
  void startABroker() throws Exception {
    url = root;
    JsonNode broker = call(200, "POST /brokers", "{'topics':['orders:2'],'nodes':2}");
    url = broker.get("controlUrl").asText();
    address = broker.get("bootstrapServers").asText();
  }

  @Test
  void faultRepeatsARecordAndTheJournalShowsIt() throws Exception {
    call(200, "POST /faults/lose-next-acknowledgement", "{'topic':'orders'}");
    call(
        200,
        "POST /faults",
        "{'apis':['produce'],'topic':'orders','skip':1,'action':'fail','error':'NOT_ENOUGH_REPLICAS'}");
    try (var producer =
        new KafkaProducer<>(
            Map.of("bootstrap.servers", address, "enable.idempotence", false),
            new StringSerializer(),
            new StringSerializer())) {
      producer.send(new ProducerRecord<>("orders", "a", "tea")).get();
    }
    assertThat(
            call(200, "POST /topics/orders/await", "{'count':2,'key':'a'}")
                .findValuesAsText("offset"))
        .containsExactly("0", "1");
    assertThat(call(200, "GET /faults/1", "").get("hits").asInt()).isOne();
    assertThat(call(200, "GET /requests", "").toString()).contains("NOT_ENOUGH_REPLICAS");
    call(200, "POST /reset", "");
    assertThat(call(200, "GET /topics/orders/records", "")).isEmpty();
    call(200, "DELETE ", "");
    call(404, "GET /clock", "");
  }

  @Test
  void drivesGroupsNodesAndTheClock() throws Exception {
    call(
        200, "POST /topics/orders/records", "[{'key':'a','value':{'n':1}},{'valueBase64':'/w=='}]");
    try (var consumer =
        new KafkaConsumer<>(
            Map.of(
                "bootstrap.servers", address, "group.id", "a/b", "auto.offset.reset", "earliest"),
            new StringDeserializer(),
            new StringDeserializer())) {
      consumer.subscribe(List.of("orders"));
      List<Object> read = new ArrayList<>();
      await()
          .pollInSameThread()
          .until(
              () -> {
                consumer.poll(Duration.ofMillis(100)).forEach(read::add);
                return read.size() == 2;
              });
      assertThat(call(200, "GET /groups/a%2Fb", "").get("lag").asInt()).isEqualTo(2);
      consumer.commitSync();
      call(200, "POST /groups/a%2Fb/await-caught-up", "");
    }
    call(200, "POST /groups/a%2Fb/rewind", "");
    assertThat(call(200, "GET /groups/a%2Fb", "").at("/committedOffsets/orders-0").toString())
        .isEqualTo("0");
    call(200, "POST /nodes/1/stop", "");
    assertThat(call(200, "GET /topics/orders/leader?partition=1", "").get("node").asInt()).isZero();
    call(200, "POST /clock/advance", "{'ms':700000000}");
    assertThat(call(200, "GET /topics/orders/records", "")).isEmpty();
    assertThat(call(200, "GET /report", "").get("text").asText()).contains("nodes [1] stopped");
  }

  @Test
  void faultThatNeverHitsFailsTheClose() throws Exception {
    call(200, "POST /groups/billing/fail-next-commit", "");
    assertThat(call(422, "DELETE ", "").get("error").asText()).contains("never hit");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      400 | POST /clock/advance       | {'sm':1}                      | Unknown field "sm"
      400 | POST /clock/advance       | {'ms':'1'}                    | whole number
      400 | POST /clock/advance       | {'ms':                        | not JSON
      400 | POST /faults              | {'action':'fial'}             | nearest name is FAIL
      400 | POST /faults              | {'action':'hold','node':7}    | no node 7
      400 | POST /topics/t/records    | {'key':'a'}                   | line 1: it has no "value"
      404 | POST /faults/9/release    | {}                            | no fault
      404 | POST /nothing             | {}                            | openapi.json
      405 | GET /reset                | {}                            | POST
      409 | POST /schema-registry/stall | {}                          | no schema registry
      422 | POST /topics/order/await  | {'timeoutMs':0}               | does not exist
      """)
  void errorNamesItsCauseAndLeavesNothingBehind(int status, String route, String body, String cause)
      throws Exception {
    assertThat(call(status, route, body).get("error").asText()).contains(cause);
    call(200, "DELETE ", "");
  }

  @Test
  void refusesABodyThatIsTooLargeOrTooDeep() throws Exception {
    call(413, "POST /topics/t/records", " ".repeat(17 << 20));
    assertThat(call(400, "POST /reset", "[".repeat(100_000)).get("error").asText())
        .endsWith("exceeds the maximum allowed (1000)");
    call(413, "POST /topics/t/await", "{'key':[" + "{},".repeat(400_000) + "{}]}");
  }

  @Test
  void describesEachAnswerAndWhichBodiesAreRequired() throws Exception {
    JsonNode document = call(200, "GET /openapi.json", "");
    String json = "/content/application~1json/schema";

    assertThat(document.at("/servers/0/url").asText()).isEqualTo(url);
    assertThat(document.get("paths").findValues("responses"))
        .hasSizeGreaterThan(50)
        .allSatisfy(each -> assertThat(each.at("/200" + json).findValue("$ref")).isNotNull());
    assertThat(document.findValuesAsText("$ref"))
        .allSatisfy(name -> assertThat(document.at(name.substring(1))).as(name).isNotEmpty());
    JsonNode advance = document.at("/paths/~1clock~1advance/post/requestBody");
    assertThat(advance.get("required").asBoolean()).isTrue();
    assertThat(advance.at(json + "/required/0").asText()).isEqualTo("ms");
    assertThat(advance.at(json + "/properties/ms/format").asText()).isEqualTo("int64");
    assertThat(document.at("/paths/~1await-idle/post/requestBody/required").asBoolean()).isFalse();
    call(200, "POST /await-idle", "null");
    assertThat(document.findValue("offsets").get("nullable").asBoolean()).isTrue();
  }

  @Test
  void recordsHaveTheFieldsOfTheirSchema() throws Exception {
    call(
        200,
        "POST /topics/orders/records",
        "[{'key':'a','value':null},{'keyBase64':'/w==','valueBase64':'/w=='}]");
    JsonNode fields =
        call(200, "GET /openapi.json", "").at("/components/schemas/StoredRecord/properties");

    assertThat(
            call(200, "GET /topics/orders/records", "")
                .valueStream()
                .flatMap(JsonNode::propertyStream)
                .map(Map.Entry::getKey))
        .hasSameElementsAs(fields.propertyStream().map(Map.Entry::getKey).toList());
  }

  @Test
  void webPageCannotDriveIt() throws Exception {
    String own = "Host: " + URI.create(root).getAuthority();
    assertThat(status(root, own, "Origin: " + root)).isEqualTo(200);
    assertThat(
            Stream.of("Origin: http://shop.invalid", "Origin: null", "Origin: http://127.0.0.1:1")
                .map(origin -> status(root, own, origin)))
        .containsOnly(403);
    assertThat(
            Stream.of("Host: shop.invalid", "Host: localhost.shop.invalid", "Accept: */*")
                .map(host -> status(root, host)))
        .containsOnly(403);
  }

  @Test
  void needsATokenBeyondLoopback() throws Exception {
    try (Program open =
        Program.standalone("--port=0", "--control-port=0", "--control-host=0.0.0.0")) {
      assertThat(open.awaitExit()).isEqualTo(2);
      assertThat(open.err()).singleElement().asString().contains("needs a token");
    }
    try (Program guarded =
        Program.standalone("--port=0", "--control-port=0", "--control-token=sesame")) {
      String at = guarded.awaitLine("Control API and live report at ");
      assertThat(
              Stream.of(
                      "Accept: */*",
                      "Authorization: Bearer open",
                      "Authorization: Bearer sesame",
                      "Authorization: Basic YTpzZXNhbWU=")
                  .map(header -> status(at, "Host: localhost", header)))
          .containsExactly(401, 401, 200, 200);
    }
  }

  // The JDK's client does not let a caller set Host.
  private static int status(String at, String... headers) {
    try (Socket socket = new Socket("127.0.0.1", URI.create(at).getPort())) {
      socket
          .getOutputStream()
          .write(
              ("POST /verify HTTP/1.1\r\n" + String.join("\r\n", headers) + "\r\n\r\n")
                  .getBytes(UTF_8));
      return Integer.parseInt(
          new String(socket.getInputStream().readNBytes(12), UTF_8).substring(9));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private JsonNode call(int status, String route, String body) throws Exception {
    String[] parts = route.split(" ", 2);
    HttpResponse<String> answer =
        HTTP.send(
            HttpRequest.newBuilder(URI.create(url + parts[1]))
                .method(parts[0], HttpRequest.BodyPublishers.ofString(body.replace('\'', '"')))
                .build(),
            HttpResponse.BodyHandlers.ofString());
    assertThat(answer.statusCode()).as(answer.body()).isEqualTo(status);
    return new ObjectMapper().readTree(answer.body());
  }
}
