package dev.embeddedbroker.registry;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.DescriptorProtos.FieldDescriptorProto;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import dev.embeddedbroker.registry.internal.format.Format;
import dev.embeddedbroker.registry.internal.format.ParsedSchema;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The other files are what Confluent's provider 8.3.1 makes of {@code order.proto}. */
class ProtobufTextTest {
  @Test
  void textAndNormalFormAreConfluents() throws IOException {
    assertThat(parse("order.proto").text()).isEqualTo(read("order-stored.proto"));
    assertThat(parse("order.proto").normalised()).isEqualTo(read("order-normalised.proto"));
  }

  @Test
  void descriptorIsReadAsConfluentReadsIt() throws IOException {
    assertThat(parse("order.base64").text()).isEqualTo(read("order-from-descriptor.proto"));
  }

  @Test
  void descriptorHoldsWhatConfluentsDoes() throws IOException {
    String serialized = parse("order.proto").formatted("serialized").orElseThrow();

    assertThat(Schemas.parse(Format.PROTOBUF, serialized).text())
        .isEqualTo(read("order-from-descriptor.proto"));
    assertThat(
            FileDescriptorProto.parseFrom(Base64.getDecoder().decode(serialized))
                .getMessageType(0)
                .getFieldList())
        .filteredOn(field -> field.getTypeName().endsWith("DayOfWeek"))
        .extracting(FieldDescriptorProto::getType)
        .containsExactly(FieldDescriptorProto.Type.TYPE_ENUM);
  }

  private static ParsedSchema parse(String name) throws IOException {
    return Format.PROTOBUF.parse(read(name), Map.of(), Format.Purpose.REGISTER);
  }

  private static String read(String name) throws IOException {
    try (InputStream in = ProtobufTextTest.class.getResourceAsStream("/protobuf/" + name)) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8).replace("\r", "");
    }
  }
}
