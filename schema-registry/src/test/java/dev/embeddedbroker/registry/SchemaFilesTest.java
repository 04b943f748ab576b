package dev.embeddedbroker.registry;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.registry.internal.format.Trees;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SchemaFilesTest {
  private final Broker broker = Broker.builder().schemaRegistry().start();
  private final Rest rest = new Rest(broker.schemaRegistry().url());
  @TempDir Path folder;

  @AfterEach
  void close() {
    broker.close();
  }

  @Test
  void registersFilesWithWhatTheyNeed() throws IOException {
    register("money.avsc", "\uFEFF{'type':'fixed','name':'p.Money','size':2}");
    save("order.avsc", "{'type':'record','name':'p.Order','fields':[{'name':'m','type':'Money'}]}");
    save("money.proto", "syntax='proto3'; message Money {}");
    save(
        "order.proto",
        "syntax='proto3'; import 'money.proto'; import 'google/protobuf/timestamp.proto'; message Order { Money m = 1; map<string, google.protobuf.Timestamp> at_step = 2; }");
    save("money.json", "{'type':'number'} // in cents");
    save("order.json", "{'properties':{'m':{'$ref':'money.json'}}}");

    for (String ending : List.of("avsc", "proto", "json")) {
      int id = broker.schemaRegistry().register(ending, folder.resolve("order." + ending));
      assertThat(rest.get("/subjects/money." + ending + "/versions/1/referencedby"))
          .isEqualTo("200 [" + id + "]");
      assertThat(rest.delete("/subjects/money." + ending)).contains("42206");
    }
    assertThatThrownBy(() -> broker.schemaRegistry().register("avsc", folder.resolve("money.avsc")))
        .hasMessageContaining("money.avsc")
        .hasMessageContaining("incompatible");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      avsc  | {'type':'record','name':'A','fields':[]}
      json  | {'type':'object'}
      proto | syntax = 'proto3'; message A {}
      """)
  void savedAnswerAndQuotedSchemaAreTheSchemaItself(String ending, String schema)
      throws IOException {
    int id = register("clean." + ending, schema);
    String quoted = Trees.MAPPER.writeValueAsString(schema.replace('\'', '"'));
    String type =
        ending.equals("avsc")
            ? ""
            : ending.equals("json") ? "'schemaType':'JSON'," : "'schemaType':'PROTOBUF',";
    String answer = "{'subject':'a','version':3,'id':100042," + type + "'schema':" + quoted + "}";

    assertThat(
            List.of(
                register("quoted." + ending, quoted),
                register("answer.schema.json", answer),
                register("answer." + ending, answer)))
        .containsOnly(id);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      {'$id':'tree.json','items':{'$ref':'tree.json'}}                                | 1
      {'items':{'$ref':'./tree.json#/items'}}                                         | 1
      {'$id':'https://shop.example/tree.json','items':{'$ref':'tree.json'}}           | 1
      {'$id':'https://shop.example/v1/tree','items':{'$ref':'https://shop.example/v1/leaf'}} | 2
      {'items':{'$ref':'https://shop.example/leaf.json#/$defs/a'}}                    | 2
      {'items':{'$ref':'./leaf.json'}}                                                | 2
      """)
  void jsonSchemaMayReferToItselfAndToTheFileBesideIt(String schema, int files) throws IOException {
    save("leaf.json", "{'$defs':{'a':{}}}");

    assertThat(register("tree.json", schema)).isEqualTo(files);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      a.proto | ` `                                      | it is empty
      a.proto | syntax = 'proto3'; // to come            | defines no message
      a.proto | import 'google/type/money.proto'; message A { optional strng a = 1; } | The type strng, in A,
      a.proto | import 'google/type/mony.proto'; message A {} | mony.proto: no such file
      a.json  | {'type':'record','name':'A','fields':[]} | an Avro schema, so its name must end in .avsc
      a.avsc  | {'type':'object'}                        | a JSON Schema, so its name must end in .json
      a.json  | {'id':'42','cups':2}                     | would take any document
      a.json  | {'error_code':40401,'message':'x'}       | would take any document
      a.json  | {'$ref':'https://shop.example/b'}        | Save that schema beside it as b.json
      a.avsc  | 'int' 'long'                             | more after the first JSON value, at line 1
      a.avsc  | {'type':'int'                            | expected close marker for Object, at line 1
      a.avsc  | {'type':'array','items':'Itm'}           | Itm
      a.txt   | 'int'                                    | .avsc, .proto or .json
      """)
  void refusalNamesTheCause(String name, String text, String cause) {
    assertThatThrownBy(() -> register(name, text))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContainingAll(name, cause)
        .message()
        .doesNotContain("jackson", "apache", "`");
  }

  @Test
  void nestingLimitIsAWholeSentence() {
    assertThatThrownBy(() -> register("a.avsc", "[".repeat(201)))
        .hasMessageEndingWith("exceeds the maximum allowed (200)");
  }

  private Path save(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name), text.replace('\'', '"'));
  }

  private int register(String name, String text) throws IOException {
    return broker.schemaRegistry().register(name, save(name, text));
  }
}
