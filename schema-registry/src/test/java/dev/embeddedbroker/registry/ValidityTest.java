package dev.embeddedbroker.registry;

import static dev.embeddedbroker.registry.Schemas.parse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchIllegalArgumentException;

import dev.embeddedbroker.registry.internal.format.Format;
import dev.embeddedbroker.registry.internal.format.ParsedSchema;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Whether the schema providers of Confluent's registry 8.3.1 take a new schema. */
class ValidityTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      AVRO | {'type':'record','name':'A','fields':[{'name':'b','type':'B'}]} | false
      AVRO | {'type':'record','name':'A','fields':[{'name':'b','type':'int','default':'x'}]} | false
      AVRO | {'type':'record','name':'A','fields':[{'name':'b','type':['string','null'],'default':null}]} | true
      AVRO | {'type':'record','name':'A','fields':[{'name':'größe','type':'int'}]} | false
      AVRO | {'type':'fixed','name':'F','namespace':'my-shop','size':1} | false
      AVRO | /* a */ 'int' | true
      AVRO | 'int' 'int' | false
      JSON | {'type':'strnig'} | false
      JSON | {'examples':'x'} | true
      JSON | {'minLength':-1} | true
      JSON | {'minLength':'1'} | false
      JSON | {'required':true} | false
      JSON | {'required':['a','a']} | true
      JSON | {'enum':[]} | true
      JSON | {'title':1} | false
      JSON | {'pattern':'('} | false
      JSON | {'exclusiveMinimum':true} | false
      JSON | {DRAFT4,'minimum':1,'exclusiveMinimum':true} | true
      JSON | {2020,'minimum':'x'} | false
      JSON | {2020,'items':[{}]} | false
      JSON | {'definitions':{'a':{'type':'strnig'}}} | true
      JSON | {2020,'$defs':{'a':{'type':'strnig'}}} | false
      JSON | {'$ref':'#/$defs/a','definitions':{'a':{}}} | true
      JSON | {'$ref':'#/definitions/b'} | false
      JSON | {'$ref':'other.json'} | false
      JSON | {'$id':'t.json','items':{'$ref':'t.json'}} | true
      JSON | {2020,'$id':'t.json','items':{'$ref':'t.json'}} | true
      JSON | {'items':{'$ref':'#a'},'definitions':{'a':{'$id':'#a'}}} | true
      JSON | {2020,'items':{'$ref':'#a'},'$defs':{'a':{'$anchor':'a'}}} | true
      JSON | {'$schema':'urn:own','type':'null'} | true
      JSON | /* a */ {} | false
      JSON | {} {} | true
      JSON | true | true
      JSON | [] | false
      PROTOBUF | syntax = 'proto3'; message A { B b = 1; } | false
      PROTOBUF | syntax = 'proto3'; import 'google/type/money.proto'; message A { strng b = 1; } | false
      PROTOBUF | syntax = 'proto3'; message A { google.type.Money b = 1; } | true
      PROTOBUF | syntax = 'proto3'; message A { google.type.Mony b = 1; } | false
      PROTOBUF | syntax = 'proto3'; message A { int32 a = 1; int32 b = 1; } | true
      PROTOBUF | syntax = 'proto3'; import 'b.proto'; message A {} | true
      PROTOBUF | syntax = 'proto3'; message A { required int32 a = 1; } | false
      PROTOBUF | syntax = 'proto3'; message A {} service S { rpc R (A) returns (B); } | false
      PROTOBUF | message A { optional group G = 1 { optional int32 a = 2; } } | true
      PROTOBUF | edition = '2023'; message A {} | false
      PROTOBUF | syntax = 'proto3'; option (own) = 1; message A {} | true
      """)
  void schema(Format format, String text, boolean valid) {
    assertThat(catchIllegalArgumentException(() -> parse(format, text)) == null).isEqualTo(valid);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      'title':'x' | customer.json | customer.json | true
      'title':'x' | ./customer.json | customer.json | false
      'title':'x' | customer.json | ./customer.json | false
      'title':'x' | https://shop.example/customer.json | customer.json | false
      'title':'x' | customer.json | https://shop.example/customer.json | false
      'title':'x' | customer.json#/$defs/name | customer.json | true
      '$id':'https://shop.example/order.json' | customer.json | customer.json | true
      '$id':'https://shop.example/order.json' | ./customer.json | customer.json | true
      '$id':'https://shop.example/order.json' | customer.json | ./customer.json | true
      '$id':'https://shop.example/order.json' | https://shop.example/customer.json | customer.json | true
      '$id':'https://shop.example/order.json' | customer.json | https://shop.example/customer.json | true
      '$id':'https://shop.example/order.json' | customer.json#/$defs/name | customer.json | true
      2020 | customer.json | customer.json | true
      2020 | ./customer.json | customer.json | true
      2020 | customer.json | ./customer.json | false
      2020 | https://shop.example/customer.json | customer.json | false
      2020 | customer.json | https://shop.example/customer.json | false
      2020 | customer.json#/$defs/name | customer.json | true
      2020,'$id':'https://shop.example/order.json' | customer.json | customer.json | true
      2020,'$id':'https://shop.example/order.json' | ./customer.json | customer.json | true
      2020,'$id':'https://shop.example/order.json' | customer.json | ./customer.json | false
      2020,'$id':'https://shop.example/order.json' | https://shop.example/customer.json | customer.json | false
      2020,'$id':'https://shop.example/order.json' | customer.json | https://shop.example/customer.json | true
      2020,'$id':'https://shop.example/order.json' | customer.json#/$defs/name | customer.json | true
      """)
  void refFindsAReferenceByItsName(String head, String ref, String name, boolean found) {
    Map<String, ParsedSchema> references =
        Map.of(name, parse(Format.JSON, "{'type':'object','$defs':{'name':{'type':'string'}}}"));
    String text = "{" + head + ",'items':{'$ref':'" + ref + "'}}";
    assertThat(catchIllegalArgumentException(() -> parse(Format.JSON, text, references)) == null)
        .isEqualTo(found);
  }
}
