package dev.embeddedbroker.registry;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.Fault;
import dev.embeddedbroker.NewRecord;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RestApiTest {
  private static final String V1 = avro("");
  private static final String V2 = avro(",{'name':'n','type':'int','default':1}");
  private static final String NEEDS_V2 = avro(",{'name':'n','type':'int'}");

  private final Broker broker = Broker.builder().schemaRegistry().start();
  private final Rest rest = new Rest(broker.schemaRegistry().url());

  @AfterEach
  void close() {
    broker.close();
  }

  @Test
  void oneSchemaHasOneIdUnderEverySubject() {
    assertThat(rest.post("/subjects/a/versions", V1)).contains("'version':1,'id':1");
    assertThat(rest.post("/subjects/a/versions", V2)).contains("'version':2,'id':2");
    assertThat(rest.post("/subjects/a/versions", V1.replace(",\\\"", " , \\\"")))
        .contains("'version':1,'id':1");
    assertThat(rest.post("/subjects/b%2Fc/versions", V2)).contains("'version':1,'id':2");
    assertThat(rest.get("/subjects")).isEqualTo("200 ['a','b/c']");
    assertThat(rest.get("/subjects/a/versions")).isEqualTo("200 [1,2]");
    assertThat(rest.get("/subjects/a/versions/latest")).contains("'id':2");
    assertThat(rest.get("/schemas/ids/1"))
        .contains(
            "'schemaType':'AVRO'",
            "'schema':'{'type':'record','name':'Order','fields':[{'name':'item','type':'string'}]}'");
    assertThat(rest.get("/schemas/ids/2/subjects")).isEqualTo("200 ['a','b/c']");
    assertThat(rest.post("/subjects/a", V2)).contains("'version':2");
  }

  @Test
  void errorsHaveTheirCodes() {
    rest.post("/subjects/a/versions", V1);
    assertCode(rest.get("/subjects/none/versions"), 40401);
    assertCode(rest.get("/subjects/a/versions/2"), 40402);
    assertCode(rest.get("/schemas/ids/9"), 40403);
    assertCode(rest.post("/subjects/a", V2), 40403);
    assertCode(rest.get("/config/a"), 40408);
    assertCode(rest.get("/mode/a"), 40409);
    assertCode(rest.post("/subjects/a/versions", NEEDS_V2), 409);
    assertCode(rest.get("/subjects/a/versions/0"), 42202);
    assertCode(rest.put("/config", "{'compatibility':'SOME'}"), 42203);
    assertCode(rest.put("/mode", "{'mode':'SOME'}"), 42204);
    assertCode(rest.post("/subjects/a/versions", "{"), 400);
    assertCode(rest.post("/subjects/a/versions", " ".repeat(5 << 20)), 413);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      AVRO     | {'type':'record','name':'A','fields':[{'name':'b','type':'B'}]}
      AVRO     | {'type':'record','name':'A','fields':[{'name':'b','type':'int','default':'x'}]}
      JSON     | {'type':'strnig'}
      JSON     | {'$schema':'https://json-schema.org/draft/2020-12/schema','minimum':'x'}
      JSON     | {'$ref':'other.json'}
      PROTOBUF | syntax = 'proto3'; message A { B b = 1; }
      XML      | <a/>
      """)
  void refusesAnInvalidSchema(String type, String schema) {
    assertCode(rest.post("/subjects/a/versions", Rest.body(type, schema)), 42201);
  }

  @ParameterizedTest
  @CsvSource({"AVRO, [", "JSON, {\"not\":", "PROTOBUF, message A {"})
  void refusesASchemaThatIsTooDeep(String type, String level) {
    assertThat(rest.post("/subjects/a/versions", Rest.body(type, level.repeat(50_000))))
        .startsWith("422")
        .contains("nest");
  }

  @ParameterizedTest
  @CsvSource({
    "NONE, true, true",
    "BACKWARD, true, true",
    "BACKWARD_TRANSITIVE, false, true",
    "FORWARD, true, true",
    "FORWARD_TRANSITIVE, true, false",
    "FULL, true, true",
    "FULL_TRANSITIVE, false, false"
  })
  void levelChoosesTheVersionsAndTheDirection(
      String level, boolean takesNeedingN, boolean takesDroppingN) {
    assertThat(rest.put("/config", "{'compatibility':'NONE'}")).startsWith("200");
    List.of(V1, V2).forEach(each -> rest.post("/subjects/a/versions", each));
    List.of(NEEDS_V2, V2).forEach(each -> rest.post("/subjects/b/versions", each));
    rest.put("/config", "{'compatibility':'" + level + "'}");
    assertThat(rest.post("/compatibility/subjects/a/versions", NEEDS_V2))
        .isEqualTo("200 {'is_compatible':" + takesNeedingN + "}");
    assertThat(rest.post("/subjects/b/versions", V1)).startsWith(takesDroppingN ? "200" : "409");
    assertThat(rest.post("/compatibility/subjects/a/versions/1?verbose=true", NEEDS_V2))
        .contains("'is_compatible':" + level.matches("NONE|FORWARD.*"));
  }

  @Test
  void softDeleteComesBeforeAHardOne() {
    List.of(V1, V2).forEach(each -> rest.post("/subjects/a/versions", each));
    assertCode(rest.delete("/subjects/a/versions/2?permanent=true"), 40407);
    assertThat(rest.delete("/subjects/a/versions/latest")).isEqualTo("200 2");
    assertCode(rest.delete("/subjects/a/versions/2"), 40406);
    assertCode(rest.delete("/subjects/a?permanent=true"), 40405);
    assertThat(rest.delete("/subjects/a")).isEqualTo("200 [1]");
    assertCode(rest.delete("/subjects/a"), 40404);
    assertThat(rest.get("/subjects") + rest.get("/subjects?deleted=true"))
        .isEqualTo("200 []200 ['a']");
    assertThat(rest.get("/schemas/ids/2")).startsWith("200");
    assertThat(rest.delete("/subjects/a?permanent=true")).isEqualTo("200 [1,2]");
    assertCode(rest.get("/schemas/ids/2"), 40403);
  }

  @Test
  void modeDecidesWhatMayBeWritten() {
    rest.put("/mode/a", "{'mode':'READONLY'}");
    assertCode(rest.post("/subjects/a/versions", V1), 42205);
    rest.put("/mode/a", "{'mode':'IMPORT'}");
    assertThat(
            rest.post("/subjects/a/versions", V1.replaceFirst("\\{", "{\"id\":70,\"version\":3,")))
        .contains("'version':3,'id':70");
    assertThat(rest.post("/subjects/b/versions", V2)).contains("'id':71");
  }

  @Test
  void listsComeInPages() {
    List.of("a", "b", "c").forEach(each -> rest.post("/subjects/" + each + "/versions", V1));
    rest.post("/subjects/a/versions", V2);

    assertThat(rest.get("/subjects?offset=1&limit=1")).isEqualTo("200 ['b']");
    assertThat(rest.get("/subjects?offset=1&limit=-1")).isEqualTo("200 ['b','c']");
    assertThat(rest.get("/subjects/a/versions?limit=1")).isEqualTo("200 [1]");
    assertThat(rest.get("/schemas/ids/1/subjects?offset=2")).isEqualTo("200 ['c']");
    assertThat(rest.get("/schemas?offset=1&limit=1")).containsOnlyOnce("guid").contains("'id':2");
  }

  @Test
  void defaultContextMayBeNamed() {
    assertThat(rest.post("/subjects/:.:a/versions", V1)).contains("'subject':'a'");
    assertThat(rest.get("/contexts/./subjects/a/versions")).isEqualTo("200 [1]");
    assertThat(rest.get("/config/:.:")).contains("BACKWARD");
    assertCode(rest.post("/subjects/:.other:a/versions", V1), 42208);
  }

  @Test
  void configKeepsEachField() {
    rest.post("/subjects/a/versions", V1);
    rest.put("/config/b", "{'alias':'a','validateRules':true,'compatibility':'full','unknown':1}");
    rest.put("/config/b", "{'validateRules':null,'normalize':true}");

    assertThat(rest.get("/config/b"))
        .isEqualTo("200 {'alias':'a','normalize':true,'compatibilityLevel':'FULL'}");
    assertThat(rest.get("/subjects/b/versions/1")).contains("'subject':'a'");
    assertThat(rest.put("/config", "{'compatibility':'SOME'}"))
        .contains("Invalid compatibility level");
  }

  @Test
  void configAddsMetadataAndChecksReservedFields() {
    rest.put(
        "/config/a",
        "{'validateFields':true,'defaultMetadata':{'properties':{'confluent:reserved':'n'}}}");

    assertThat(rest.post("/subjects/a/versions", V1)).contains("'confluent:reserved':'n'");
    assertThat(rest.post("/subjects/a/versions", V2)).startsWith("409").contains("n is reserved");
  }

  @Test
  void verboseCheckTellsWhyASchemaIsInvalid() {
    String invalid = Rest.body("AVRO", "'strng'");

    assertCode(rest.post("/compatibility/subjects/a/versions/latest", invalid), 42201);
    assertThat(rest.post("/compatibility/subjects/a/versions/latest?verbose=true", invalid))
        .startsWith("200")
        .contains("'is_compatible':false", "strng");
    assertCode(rest.post("/compatibility/subjects/a/versions/1", V1), 40402);
  }

  @Test
  void describesItself() {
    assertThat(rest.get("/v1/metadata/id")).containsPattern("'kafka-cluster':'[\\w-]{22}'");
    assertThat(rest.get("/v1/metadata/version")).contains("'version':'8.");
  }

  @Test
  void faultsMustHitAndEndAtAResetWhichKeepsTheSchemas() {
    rest.post("/subjects/a/versions", V1);
    broker.schemaRegistry().failWith(503, 1);
    assertThat(List.of(rest.get("/subjects").substring(0, 3), rest.get("/subjects")))
        .containsExactly("503", "200 ['a']");
    Fault stall = broker.schemaRegistry().stall();
    CompletableFuture<String> held = rest.start("GET", "/schemas/ids/1", "");
    stall.awaitHit();
    assertThat(held).isNotDone();
    broker.reset();
    assertThat(held.join()).startsWith("200");
    broker.schemaRegistry().failWith(500);
    assertThatThrownBy(broker::verify).hasMessageContaining("never hit");
  }

  @Test
  void reportDecodesRecords() {
    String guid = rest.post("/subjects/a/versions", V1).replaceFirst(".*'guid':'(.*?)'.*", "$1");
    rest.post(
        "/subjects/b/versions",
        Rest.body("PROTOBUF", "syntax='proto3'; message A {} message B { int32 n = 1; }"));
    for (byte[] value :
        new byte[][] {
          {0, 0, 0, 0, 1, 6, 't', 'e', 'a'}, {0, 0, 0, 0, 2, 2, 2, 8, 7}, {0, 0, 0, 0, 1, 100}
        }) {
      broker.topic("t").send(NewRecord.of(null, value));
    }
    broker
        .topic("t")
        .send(
            NewRecord.of(null, new byte[] {8, 'm', 'i', 'l', 'k'})
                .withHeader(
                    "__value_schema_id", HexFormat.of().parseHex("01" + guid.replace("-", ""))));
    assertThat(broker.report().html())
        .contains(
            "milk&quot;} (schema 1)",
            "{&quot;item&quot;: &quot;tea&quot;} (schema 1)",
            "B { n: 7 } (schema 2)",
            "Does not fit schema 1");
  }

  private static void assertCode(String answer, int code) {
    assertThat(answer)
        .startsWith(Integer.toString(code).substring(0, 3))
        .containsPattern("'error_code':" + code + "\\b");
  }

  private static String avro(String more) {
    return Rest.body(
        "AVRO",
        "{'type':'record','name':'Order','fields':[{'name':'item','type':'string'}" + more + "]}");
  }
}
