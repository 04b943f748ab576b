package dev.embeddedbroker.registry;

import static org.assertj.core.api.Assertions.assertThat;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.registry.internal.format.Format;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** When two schemas are one. The GUIDs are those that Confluent's client 8.3.1 computes. */
class IdentityTest {
  private static final String ADDRESS = "{'type':'fixed','name':'Addr','size':2}";
  private static final String TO_ADDRESS =
      "'references':[{'name':'Addr','subject':'addr','version':1}]";

  private final Broker broker = Broker.builder().schemaRegistry().start();
  private final Rest rest = new Rest(broker.schemaRegistry().url());

  @AfterEach
  void close() {
    broker.close();
  }

  @Test
  void guidIsConfluents() {
    assertThat(rest.post("/subjects/addr/versions", avro(ADDRESS)))
        .contains("'guid':'d3dc1a01-401b-a6b5-e4b3-1930b5ee8880'");
    assertThat(
            rest.post(
                "/subjects/a/versions",
                Rest.with(
                    order("'Addr'"), TO_ADDRESS + ",'metadata':{'properties':{'owner':'shop'}}")))
        .contains("'guid':'6ec7ded6-58a0-f59f-e2de-73893a0e7ffc'");

    assertThat(rest.get("/schemas/guids/6ec7ded6-58a0-f59f-e2de-73893a0e7ffc"))
        .contains("'subject':'addr'", "'owner':'shop'", "Order");
    assertThat(rest.get("/schemas/guids/6ec7ded6-58a0-f59f-e2de-73893a0e7ffc/ids"))
        .contains("'id':2", "'context':'.'");
    assertThat(rest.get("/schemas/guids/00000000-0000-0000-0000-000000000000")).contains("40403");
  }

  @Test
  void avroSchemaIsFoundWithItsReferencesWrittenOut() {
    rest.post("/subjects/addr/versions", avro(ADDRESS));
    rest.post("/subjects/a/versions", Rest.with(order("'Addr'"), TO_ADDRESS));

    assertThat(rest.post("/subjects/a", order(ADDRESS))).contains("'version':1,'id':2");
    assertThat(rest.post("/subjects/a/versions", order(ADDRESS))).contains("'version':1,'id':2");
    assertThat(rest.post("/subjects/a", order(ADDRESS.replace("}", ",'doc':'x'}"))))
        .contains("40403");
    assertThat(rest.get("/schemas/ids/2/schema?format=resolved")).contains(ADDRESS);
  }

  @Test
  void orderOfAvroPropertiesDoesNotCount() {
    rest.post("/subjects/a/versions", order("{'type':'string','a':1,'b':2}"));

    assertThat(rest.post("/subjects/a/versions", order("{'b':2,'a':1,'type':'string'}")))
        .contains("'version':1");
  }

  @Test
  void badAvroDefaultIsRefusedOnlyInANewSchema() {
    String body = order("'int','default':'x'");
    assertThat(rest.post("/subjects/a/versions", body)).contains("42201");

    rest.put("/config", "{'validateNewSchemas':false}");
    assertThat(rest.post("/subjects/a/versions", body)).contains("'id':1");
    rest.delete("/config");
    assertThat(rest.post("/subjects/a/versions", body)).contains("'id':1");
  }

  @Test
  void normalisingMakesSpellingsOne() {
    String one = protobuf("package p; message A { B b = 2; int32 a = 1; } message B {}");
    String other =
        protobuf("package p; /* x */ message A { int32 a = 1; .p.B b = 2; } message B {}");

    assertThat(rest.post("/subjects/a/versions?normalize=true", one)).contains("'id':1");
    assertThat(rest.post("/subjects/a/versions?normalize=true", other)).contains("'id':1");
    assertThat(rest.post("/subjects/a/versions", one)).contains("'id':2");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "message A { option (own) = 1; }",
        "message A { reserved 2; }",
        "message A {} service S { rpc R (A) returns (A); }"
      })
  void normalisingKeepsProtobufSchemasApart(String other) {
    rest.post("/subjects/a/versions?normalize=true", protobuf("message A {}"));

    assertThat(rest.post("/subjects/a/versions?normalize=true", protobuf(other)))
        .contains("'id':2");
  }

  @Test
  void protobufTextIsFoundAsADescriptor() {
    String text =
        "syntax = 'proto3'; package p; message A { B b = 1; } message B { string c = 1; }";
    rest.post("/subjects/a/versions", Rest.body("PROTOBUF", text));
    String descriptor = Schemas.parse(Format.PROTOBUF, text).formatted("serialized").orElseThrow();

    assertThat(rest.post("/subjects/a", Rest.body("PROTOBUF", descriptor))).contains("'id':1");
    assertThat(rest.get("/schemas/ids/1/schema"))
        .startsWith("200 syntax = 'proto3';\npackage p;\n");
  }

  @Test
  void metadataIsInheritedAndMakesAVersionOfItsOwn() {
    rest.post("/subjects/a/versions", owned(avro("'int'"), "shop"));
    assertThat(rest.post("/subjects/a/versions", avro("'int'"))).contains("'version':1");
    assertThat(rest.post("/subjects/a", avro("'int'"))).contains("'version':1");
    assertThat(rest.post("/subjects/a/versions", avro("'long'")))
        .contains("'version':2", "'owner':'shop'");
    assertThat(rest.post("/subjects/a/versions", owned("{\"schema\":null}", "bank")))
        .contains("'version':3", "long");
    assertThat(rest.get("/subjects/a/metadata?key=owner&value=shop")).contains("'version':2");
  }

  @Test
  void onlyTheVersionsOfItsGroupCheckASchema() {
    rest.put("/config/a", "{'compatibilityGroup':'owner'}");
    rest.post("/subjects/a/versions", owned(avro("'int'"), "shop"));

    assertThat(rest.post("/subjects/a/versions", owned(avro("'string'"), "bank")))
        .startsWith("200");
    assertThat(rest.post("/subjects/a/versions", owned(avro("'bytes'"), "shop"))).startsWith("409");
  }

  private static String owned(String body, String owner) {
    return Rest.with(body, "'metadata':{'properties':{'owner':'" + owner + "'}}");
  }

  private static String order(String type) {
    return avro("{'type':'record','name':'Order','fields':[{'name':'to','type':" + type + "}]}");
  }

  private static String avro(String schema) {
    return Rest.body("AVRO", schema);
  }

  private static String protobuf(String rest) {
    return Rest.body("PROTOBUF", "syntax = 'proto3'; " + rest);
  }
}
