package dev.embeddedbroker.registry;

import static org.assertj.core.api.Assertions.assertThat;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.NewRecord;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Small schemas with more ways through them than could ever be followed one by one. */
class LimitsTest {
  private static final int LEVELS = 50;

  private final Broker broker = Broker.builder().schemaRegistry().start();
  private final Rest rest = new Rest(broker.schemaRegistry().url());

  @AfterEach
  void close() {
    broker.close();
  }

  @Test
  void avroTypeThatIsUsedTwiceAtEachLevel() {
    assertThat(register("AVRO", avro("int", ""))).startsWith("200");
    assertThat(register("AVRO", avro("string", "")))
        .startsWith("409")
        .containsOnlyOnce("TYPE_MISMATCH");
    assertThat(register("AVRO", avro("long", ""))).contains("'version':2");

    broker.topic("t").send(NewRecord.of(null, new byte[] {0, 0, 0, 0, 1, 2}));
    assertThat(broker.report().html()).contains("too many fields to be shown");
  }

  @Test
  void avroDefaultThatIsUsedTwiceAtEachLevel() {
    assertThat(register("AVRO", avro("int", ",'default':{}")))
        .startsWith("422")
        .contains("defaults");
  }

  @ParameterizedTest
  @ValueSource(strings = {"{'properties':{'a':%1$s,'b':%1$s}}", "{'oneOf':[%1$s,{'items':%1$s}]}"})
  void jsonDefinitionThatIsUsedTwiceAtEachLevel(String level) {
    String start =
        "{'$ref':'#/$defs/0','$defs':{"
            + joined(
                LEVELS,
                at -> "'" + at + "':" + level.formatted("{'$ref':'#/$defs/" + (at + 1) + "'}"))
            + ",'"
            + LEVELS
            + "':";
    assertThat(register("JSON", start + "{'type':'integer'}}}")).startsWith("200");
    assertThat(register("JSON", start + "{'type':'string'}}}")).startsWith("409");
    assertThat(register("JSON", start + "{'type':'number'}}}")).contains("'version':2");
  }

  @ParameterizedTest
  @ValueSource(strings = {"avsc", "json", "proto"})
  void eachSubjectRefersToTheTwoBeforeIt(String ending, @TempDir Path folder) throws IOException {
    String first =
        switch (ending) {
          case "avsc" -> "{'type':'record','name':'T%d','fields':[]}";
          case "json" -> "{'type':'object','title':'%d'}";
          default -> "message T%d {}";
        };
    String later =
        switch (ending) {
          case "avsc" ->
              "{'type':'record','name':'T%d','fields':[{'name':'a','type':'T%d'},{'name':'b','type':'T%d'}]}";
          case "json" ->
              "{'title':'%d','properties':{'a':{'$ref':'%d.json'},'b':{'$ref':'%d.json'}}}";
          default ->
              "import '%2$d.proto'; import '%3$d.proto'; message T%1$d { optional T%2$d a = 1; optional T%3$d b = 2; }";
        };
    Path file = folder;
    for (int at = 0; at < LEVELS; at++) {
      String text = (at < 2 ? first : later).formatted(at, at - 1, at - 2).replace('\'', '"');
      file = Files.writeString(folder.resolve(at + "." + ending), text);
      if (ending.equals("avsc")) {
        broker.schemaRegistry().register("T" + at, file);
      }
    }
    assertThat(broker.schemaRegistry().register("top", file)).isEqualTo(LEVELS);

    Files.writeString(
        file,
        Files.readString(file)
            .replace(" b =", " c =")
            .replace("\"title", "\"description")
            .replace("\"fields", "\"doc\":\"x\",\"fields"));
    assertThat(broker.schemaRegistry().register("top", file)).isEqualTo(LEVELS + 1);
    assertThat(rest.get("/subjects/top/versions/2?format=serialized")).startsWith("200");
  }

  @Test
  void chainOfDefinitionsThatIsTooLongIsRefusedForThatReason() {
    String chain =
        "{'$ref':'#/$defs/0','$defs':{'15000':{},"
            + joined(15_000, at -> "'" + at + "':{'items':{'$ref':'#/$defs/" + (at + 1) + "'}}");
    assertThat(register("JSON", chain + "}}")).startsWith("200");
    assertThat(register("JSON", chain + "},'title':'x'}"))
        .startsWith("422")
        .contains("nest too deeply");
  }

  @Test
  void protobufFileWithTooManyTypes() {
    assertThat(
            register("PROTOBUF", joined(10_001, at -> "message M" + at + " {}").replace(",", "")))
        .contains("more than 10000 messages");
  }

  @Test
  void jsonWithTooManyTokens() {
    assertThat(register("JSON", "{'anyOf':[" + "{},".repeat(1_000_000) + "{}]}"))
        .startsWith("422")
        .contains("maximum allowed (300000)");
  }

  private String register(String type, String schema) {
    return rest.post("/subjects/a/versions", Rest.body(type, schema));
  }

  private static String avro(String leaf, String more) {
    String type =
        "{'type':'record','name':'T0','fields':[{'name':'a','type':'"
            + leaf
            + "','default':"
            + (leaf.equals("string") ? "''" : "1")
            + "}]}";
    for (int at = 1; at < LEVELS; at++) {
      type =
          "{'type':'record','name':'T%d','fields':[{'name':'a','type':%s%s},{'name':'b','type':'T%d'%s}]}"
              .formatted(at, type, more, at - 1, more);
    }
    return type;
  }

  private static String joined(int count, IntFunction<String> part) {
    return IntStream.range(0, count).mapToObj(part).collect(Collectors.joining(","));
  }
}
