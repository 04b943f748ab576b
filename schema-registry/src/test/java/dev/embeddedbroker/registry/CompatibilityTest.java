package dev.embeddedbroker.registry;

import static org.assertj.core.api.Assertions.assertThat;

import dev.embeddedbroker.registry.internal.format.Format;
import dev.embeddedbroker.registry.internal.format.ParsedSchema;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Each row is an old schema, a new one, whether the new reads the old, and whether the old reads
 * the new.
 */
class CompatibilityTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      {'type':'integer'} | {'type':'number'} | true | false
      {'type':'string'} | {'type':['string','null']} | true | false
      {'type':'string'} | {'oneOf':[{'type':'null'},{'type':'string'}]} | true | false
      {'type':['string','null']} | {'anyOf':[{'type':'null'},{'type':'string'}]} | true | true
      {'type':'integer'} | {'oneOf':[{'type':'integer'},{'type':'number'}]} | false | false
      {'oneOf':[{'type':'null'},{'type':'integer'}]} | {'oneOf':[{'type':'null'},{'type':'number'}]} | true | false
      {'enum':['a']} | {'enum':['a','b']} | true | false
      {'type':'string','maxLength':5} | {'type':'string','maxLength':9,'title':'x'} | true | false
      {'type':'number','multipleOf':4} | {'type':'number','multipleOf':2} | true | false
      {'pattern':'a'} | {'pattern':'a+'} | false | false
      {'not':{'type':'null'}} | {} | true | false
      {'items':{'type':'integer'}} | {'items':{'type':'number'}} | true | false
      {'items':[{'type':'integer'}]} | {'items':[{'type':'integer'},{'type':'string'}]} | false | true
      {'properties':{}} | {'properties':{'a':{'type':'string'}}} | false | true
      {'additionalProperties':false} | {'properties':{'a':{'type':'string'}},'additionalProperties':false} | true | false
      {'properties':{'a':{}}} | {'properties':{'a':{}},'required':['a']} | false | true
      {'allOf':[{'type':'string'},{'minLength':2}]} | {'type':'string'} | true | false
      {'$ref':'#/$defs/a','$defs':{'a':{'type':'integer'}}} | {'$ref':'#/$defs/a','$defs':{'a':{'type':'string'}}} | false | false
      {'properties':{'next':{'$ref':'#'},'n':{'type':'integer'}}} | {'properties':{'next':{'$ref':'#'},'n':{'type':'number'}}} | true | false
      """)
  void jsonSchema(String old, String next, boolean backward, boolean forward) {
    check(Format.JSON, old, next, backward, forward);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      int32 a = 1; | int64 b = 1; string c = 2; | true | true
      int32 a = 1; | string a = 1; | false | false
      int32 a = 1; | sint32 a = 1; | false | false
      int32 a = 1; | repeated int32 a = 1; | false | false
      string a = 1; | repeated bytes a = 1; | true | true
      int32 a = 1; | optional int32 a = 1; | true | true
      int32 a = 1; int32 b = 2; | oneof c { int32 a = 1; int32 b = 2; } | false | true
      oneof c { int32 a = 1; } | oneof c { int32 a = 1; int32 b = 2; } | true | false
      int32 a = 1; | int32 a = 1; message B {} | true | false
      message B {} message C {} B a = 1; | message B {} message C {} C a = 1; | false | false
      map<string, int32> a = 1; | map<string, string> a = 1; | false | false
      enum E { X = 0; } E a = 1; | enum E { X = 0; Y = 1; } E a = 1; | true | true
      """)
  void protobuf(String old, String next, boolean backward, boolean forward) {
    check(
        Format.PROTOBUF,
        "syntax = 'proto3'; message A { " + old + " }",
        "syntax = 'proto3'; message A { " + next + " }",
        backward,
        forward);
  }

  @Test
  void protobufDescriptorGivesTheSameSchemaAsItsText() {
    ParsedSchema text =
        parse(
            Format.PROTOBUF,
            "syntax = 'proto2'; package p; import 'google/type/date.proto'; option java_package = 'a.b'; message A { required string a = 1 [default = 'x//y', deprecated = true]; map<int32, A> by_id = 2; oneof c { E e = 3; } optional google.type.Date d = 4; } enum E { X = 0; }");
    assertThat(parse(Format.PROTOBUF, text.serialized()).text())
        .isEqualTo(text.normalised())
        .contains("x//y", "map<int32, .p.A>", "java_package");
  }

  private static void check(
      Format format, String old, String next, boolean backward, boolean forward) {
    assertThat(
            List.of(
                parse(format, next).problemsReading(parse(format, old)).isEmpty(),
                parse(format, old).problemsReading(parse(format, next)).isEmpty()))
        .containsExactly(backward, forward);
  }

  private static ParsedSchema parse(Format format, String text) {
    return format.parse(text.replace('\'', '"'), Map.of());
  }
}
