package dev.embeddedbroker.registry;

import static dev.embeddedbroker.registry.Schemas.parse;
import static org.assertj.core.api.Assertions.assertThat;

import dev.embeddedbroker.registry.internal.format.Format;
import dev.embeddedbroker.registry.internal.format.ParsedSchema.Policy;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Each row is an old schema, a new one, whether the new reads the old, and whether the old reads
 * the new. The verdicts are those of the schema providers of Confluent's registry 8.3.1.
 */
class CompatibilityTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      {'type':'integer'} | {'type':'number'} | true | false | true
      {'type':'string'} | {'type':['string','null']} | true | false | true
      {'type':'string'} | {'oneOf':[{'type':'null'},{'type':'string'}]} | true | false | true
      {'type':['string','null']} | {'anyOf':[{'type':'null'},{'type':'string'}]} | true | true | true
      {'type':'integer'} | {'oneOf':[{'type':'integer'},{'type':'number'}]} | true | false | true
      {'oneOf':[{'type':'null'},{'type':'integer'}]} | {'oneOf':[{'type':'null'},{'type':'number'}]} | true | false | true
      {'oneOf':[{'properties':{'a':{'type':'string'}}}]} | {'oneOf':[{'properties':{'a':{'type':'string'}}},{'properties':{'b':{'type':'integer'}}}]} | true | false | true
      {'oneOf':[{'type':'object','properties':{'a':{'type':'string'}},'additionalProperties':false},{'type':'object'}]} | {'oneOf':[{'type':'object','properties':{'a':{'type':'string'},'b':{'type':'integer'}},'additionalProperties':false},{'type':'object'}]} | true | false | true
      {'anyOf':[{'type':'null'},{'type':'string'}]} | {'oneOf':[{'type':'null'},{'type':'string'}]} | false | true | false
      {'anyOf':[{'type':'integer'},{'type':'number','minimum':1}]} | {'anyOf':[{'type':'number'},{'type':'integer'}]} | true | false | true
      {'anyOf':[{'type':'integer','minimum':1},{'type':'integer','maximum':0}]} | {'anyOf':[{'type':'number'},{'type':'null'}]} | false | false | false
      {'anyOf':[{'type':'null'},{'type':'null'}]} | {'anyOf':[{'type':'null'}]} | true | true | true
      {'anyOf':[{'type':'object'},{'type':'object','properties':{}}]} | {'anyOf':[{'type':'object'}]} | true | true | true
      {'type':'boolean','uniqueItems':false} | {'type':'boolean','uniqueItems':false,'format':'uuid'} | true | true | true
      {2020,'oneOf':[{'type':'integer','pattern':'b'}]} | {2020,'oneOf':[{'pattern':'b'},{'type':'integer','pattern':'b'}]} | true | true | true
      {'anyOf':[{'type':'null'},{'type':'null','title':'x'}]} | {'anyOf':[{'type':'null'}]} | false | true | false
      {'type':'string'} | {'type':'string','format':'uuid'} | true | true | true
      {'type':'integer'} | {'type':'integer','format':'int64'} | false | true | false
      {2020,'type':'integer'} | {2020,'type':'integer','format':'int64'} | true | true | true
      {2020,'type':'object','unevaluatedProperties':false} | {2020,'type':'object','unevaluatedProperties':false,'description':'x'} | true | true | true
      {2020,'type':'object','unevaluatedProperties':false} | {2020,'type':'object','unevaluatedProperties':false,'properties':{'a':{'type':'string'}}} | true | false | true
      {2020,'type':'object'} | {2020,'type':'object','unevaluatedProperties':false} | false | true | true
      {2020,'prefixItems':[{'type':'string'}],'items':false} | {2020,'prefixItems':[{'type':'string'},{'type':'null'}],'items':false} | true | false | true
      {'items':[{'type':'string'}],'additionalItems':false} | {2020,'prefixItems':[{'type':'string'}],'items':false} | true | true | true
      {2020,'contains':{'type':'null'}} | {2020,'contains':{'type':'string'},'minContains':2} | false | true | false
      {'enum':['a']} | {'enum':['a','b']} | true | false | true
      {'enum':['a']} | {'type':'string','enum':['a']} | false | true | false
      {'const':'a'} | {'enum':['a','b']} | false | false | false
      {'type':'string','maxLength':5} | {'type':'string','maxLength':9,'title':'x'} | true | false | true
      {'type':'number','multipleOf':4} | {'type':'number','multipleOf':2} | true | false | true
      {'type':'number','exclusiveMinimum':4} | {'type':'number','exclusiveMinimum':2} | true | false | true
      {'pattern':'a'} | {'pattern':'a+'} | false | false | false
      {'not':{'type':'null'}} | {} | true | false | true
      {'not':{'type':'number'}} | {'not':{'type':'integer'}} | true | false | true
      {'if':{'type':'null'}} | {'if':{'type':'string'},'then':false} | true | true | true
      {'items':{'type':'integer'}} | {'items':{'type':'number'}} | true | false | true
      {'type':'array'} | {'type':'array','items':{}} | false | true | false
      {'type':'array'} | {'type':'array','uniqueItems':true} | false | true | false
      {'items':[{'type':'integer'}]} | {'items':[{'type':'integer'},{'type':'string'}]} | false | true | false
      {'properties':{}} | {'properties':{'a':{'type':'string'}}} | false | true | true
      {'properties':{}} | {'properties':{'a':{}}} | true | true | true
      {'type':'object','properties':{},'additionalProperties':false} | {'type':'object','properties':{'a':{'type':'string'}},'additionalProperties':false} | true | false | true
      {'type':'object','properties':{},'additionalProperties':false} | {'type':'object','properties':{'a':{'type':'string'}},'additionalProperties':false,'required':['a']} | false | false | false
      {'type':'object','properties':{},'additionalProperties':false} | {'type':'object','properties':{'a':{'type':'string','default':'x'}},'additionalProperties':false,'required':['a']} | true | false | true
      {'properties':{'a':{}}} | {'properties':{'a':{}},'required':['a']} | false | true | false
      {'type':'object'} | {'type':'object','required':['a']} | true | true | true
      {'patternProperties':{'^a':{'type':'integer'}}} | {'patternProperties':{'^a':{'type':'integer'}},'properties':{'ab':{'type':'number'}}} | true | false | true
      {'additionalProperties':{'type':'string'}} | {'additionalProperties':{'type':'string'},'properties':{'b':{'type':'integer'}}} | false | false | false
      {'dependencies':{'a':['b','c']}} | {'dependencies':{'a':['b']}} | true | false | true
      {'allOf':[{'type':'string'},{'minLength':2}]} | {'type':'string'} | true | false | true
      {'type':'number','connect.type':'bytes'} | {'type':'string','connect.type':'bytes'} | true | true | true
      {'$ref':'#/$defs/a','$defs':{'a':{'type':'integer'}}} | {'$ref':'#/$defs/a','$defs':{'a':{'type':'string'}}} | false | false | false
      {'properties':{'next':{'$ref':'#'},'n':{'type':'integer'}}} | {'properties':{'next':{'$ref':'#'},'n':{'type':'number'}}} | true | false | true
      """)
  void jsonSchema(
      String old, String next, boolean backward, boolean forward, boolean backwardIfLenient) {
    check(Format.JSON, old, next, backward, forward);
    assertThat(reads(Format.JSON, next, old, Policy.LENIENT)).isEqualTo(backwardIfLenient);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      3 | int32 a = 1; | int64 b = 1; string c = 2; | true | true
      3 | int32 a = 1; | string a = 1; | false | false
      3 | int32 a = 1; | sint32 a = 1; | false | false
      3 | int32 a = 1; | repeated int32 a = 1; | true | true
      3 | optional int32 a = 1; | repeated int32 a = 1; | false | false
      3 | string a = 1; | repeated bytes a = 1; | true | true
      3 | int32 a = 1; | optional int32 a = 1; | true | true
      3 | int32 a = 1; int32 b = 2; | oneof c { int32 a = 1; int32 b = 2; } | false | true
      3 | oneof c { int32 a = 1; } | oneof c { int32 a = 1; int32 b = 2; } | true | false
      3 | oneof c { int32 a = 1; int32 b = 2; } | int32 d = 3; | true | true
      3 | int32 a = 1; oneof c { int32 b = 2; } | oneof c { int32 a = 1; int32 b = 2; } | false | false
      3 | int32 a = 1; | int32 a = 1; message B {} | true | false
      3 | message B {} message C {} B a = 1; | message B {} message C {} C a = 1; | false | false
      3 | map<string, int32> a = 1; | map<string, string> a = 1; | false | false
      3 | map<string, int32> a = 1; | repeated AEntry a = 1; message AEntry { option map_entry = true; string key = 1; int64 value = 2; } | true | true
      3 | enum E { X = 0; } E a = 1; | enum E { X = 0; Y = 1; } E a = 1; | true | true
      3 | int32 a = 1; | google.type.DayOfWeek a = 1; | true | true
      3 | int32 a = 1; | google.type.Money a = 1; | false | false
      2 | optional int32 a = 1; | required int32 a = 1; | false | false
      2 | optional string a = 1; | required string a = 1; | true | true
      2 | optional string a = 1; | optional string a = 1; required string b = 2; | false | false
      """)
  void protobuf(int syntax, String old, String next, boolean backward, boolean forward) {
    String start = "syntax = 'proto" + syntax + "'; message A { ";
    check(Format.PROTOBUF, start + old + " }", start + next + " }", backward, forward);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      'int' | 'long' | true | false
      'string' | 'bytes' | true | true
      'int' | ['null','long'] | true | false
      {'type':'array','items':'int'} | {'type':'map','values':'int'} | false | false
      {'type':'record','name':'A','fields':[]} | {'type':'record','name':'A','fields':[{'name':'a','type':'int'}]} | false | true
      {'type':'record','name':'A','fields':[]} | {'type':'record','name':'A','fields':[{'name':'a','type':'int','default':1}]} | true | true
      {'type':'record','name':'A','fields':[{'name':'a','type':'int'}]} | {'type':'record','name':'A','fields':[{'name':'b','type':'int','aliases':['a']}]} | true | false
      {'type':'record','name':'A','fields':[]} | {'type':'record','name':'B','aliases':['A'],'fields':[]} | true | false
      {'type':'record','name':'B','fields':[{'name':'a','type':'int'},{'name':'b','type':'int'}]} | [{'type':'record','name':'A','fields':[{'name':'a','type':'int','aliases':['b']}]},{'type':'record','name':'B','fields':[]}] | false | false
      {'type':'record','name':'B','fields':[{'name':'a','type':'int'},{'name':'b','type':'int'}]} | [{'type':'record','name':'B','fields':[]},{'type':'record','name':'A','fields':[{'name':'a','type':'int','aliases':['b']}]}] | true | false
      {'type':'enum','name':'E','symbols':['X']} | {'type':'enum','name':'E','symbols':['X','Y']} | true | false
      {'type':'enum','name':'E','symbols':['X'],'default':'X'} | {'type':'enum','name':'E','symbols':['X','Y']} | true | true
      {'type':'fixed','name':'F','size':1} | {'type':'fixed','name':'F','size':2} | false | false
      {'type':'record','name':'A','fields':[{'name':'a','type':['null','A']},{'name':'b','type':'int'}]} | {'type':'record','name':'A','fields':[{'name':'a','type':['null','A']},{'name':'b','type':'long'}]} | true | false
      """)
  void avro(String old, String next, boolean backward, boolean forward) {
    check(Format.AVRO, old, next, backward, forward);
  }

  private static void check(
      Format format, String old, String next, boolean backward, boolean forward) {
    assertThat(
            List.of(
                reads(format, next, old, Policy.STRICT), reads(format, old, next, Policy.STRICT)))
        .containsExactly(backward, forward);
  }

  private static boolean reads(Format format, String reader, String writer, Policy policy) {
    return parse(format, reader).problemsReading(parse(format, writer), policy).isEmpty();
  }
}
