package dev.embeddedbroker.registry.internal.format;

import com.google.protobuf.AnyProto;
import com.google.protobuf.ApiProto;
import com.google.protobuf.DescriptorProtos;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.DurationProto;
import com.google.protobuf.EmptyProto;
import com.google.protobuf.FieldMaskProto;
import com.google.protobuf.SourceContextProto;
import com.google.protobuf.StructProto;
import com.google.protobuf.TimestampProto;
import com.google.protobuf.TypeProto;
import com.google.protobuf.WrappersProto;
import com.google.type.CalendarPeriodProto;
import com.google.type.ColorProto;
import com.google.type.DateProto;
import com.google.type.DateTimeProto;
import com.google.type.DayOfWeekProto;
import com.google.type.DecimalProto;
import com.google.type.ExprProto;
import com.google.type.FractionProto;
import com.google.type.IntervalProto;
import com.google.type.LatLngProto;
import com.google.type.MoneyProto;
import com.google.type.MonthProto;
import com.google.type.PhoneNumberProto;
import com.google.type.PostalAddressProto;
import com.google.type.QuaternionProto;
import com.google.type.TimeOfDayProto;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The files that a schema may use without a reference. Clients never register them. */
final class ProtoBuiltIns {
  /** The number of Confluent's extension of each kind of options. */
  static final int META = 1088;

  private static final String META_FILE = "confluent/meta.proto";
  private static final Map<String, String> CONFLUENT =
      Map.of(
          META_FILE,
          """
          syntax = "proto3"; package confluent; import "google/protobuf/descriptor.proto";
          message Meta {
            string doc = 1; map<string, string> params = 2;
            repeated string tags = 3; repeated Rule rules = 4;
          }
          message Rule { string name = 1; string doc = 2; string expr = 3; string sql = 4; }
          """
              + Stream.of(
                      "File file",
                      "Message message",
                      "Field field",
                      "Enum enum",
                      "EnumValue enum_value")
                  .map(each -> each.replace(" ", "Options { Meta "))
                  .map(each -> "extend google.protobuf." + each + "_meta = " + META + "; }")
                  .collect(Collectors.joining()),
          "confluent/type/decimal.proto",
          """
          syntax = "proto3"; package confluent.type;
          message Decimal { bytes value = 1; uint32 precision = 2; int32 scale = 3; }
          """,
          "confluent/type/variant.proto",
          """
          syntax = "proto3"; package confluent.type;
          message Variant { bytes metadata = 1; bytes value = 2; }
          """);

  private static final List<FileDescriptor> GOOGLE =
      List.of(
          AnyProto.getDescriptor(),
          ApiProto.getDescriptor(),
          DescriptorProtos.getDescriptor(),
          DurationProto.getDescriptor(),
          EmptyProto.getDescriptor(),
          FieldMaskProto.getDescriptor(),
          SourceContextProto.getDescriptor(),
          StructProto.getDescriptor(),
          TimestampProto.getDescriptor(),
          TypeProto.getDescriptor(),
          WrappersProto.getDescriptor(),
          CalendarPeriodProto.getDescriptor(),
          ColorProto.getDescriptor(),
          DateProto.getDescriptor(),
          DateTimeProto.getDescriptor(),
          DayOfWeekProto.getDescriptor(),
          DecimalProto.getDescriptor(),
          ExprProto.getDescriptor(),
          FractionProto.getDescriptor(),
          IntervalProto.getDescriptor(),
          LatLngProto.getDescriptor(),
          MoneyProto.getDescriptor(),
          MonthProto.getDescriptor(),
          PhoneNumberProto.getDescriptor(),
          PostalAddressProto.getDescriptor(),
          QuaternionProto.getDescriptor(),
          TimeOfDayProto.getDescriptor());

  static final ProtoNames NAMES =
      new ProtoNames(
          Stream.concat(
                  GOOGLE.stream().map(file -> ProtoSource.of(file.toProto())),
                  CONFLUENT.values().stream())
              .map(ProtobufSchema::parse)
              .toList());

  private ProtoBuiltIns() {}

  static boolean has(String file) {
    return CONFLUENT.containsKey(file)
        || GOOGLE.stream().anyMatch(each -> each.getName().equals(file));
  }

  static Optional<FileDescriptor> linked(String file) {
    return GOOGLE.stream()
        .filter(each -> each.getName().equals(file))
        .findFirst()
        .or(
            () ->
                Optional.ofNullable(CONFLUENT.get(file))
                    .map(text -> new ProtobufSchema(text, Map.of()).linked(file)));
  }

  static Descriptor meta() {
    return Meta.TYPE;
  }

  private static final class Meta {
    static final Descriptor TYPE =
        Objects.requireNonNull(linked(META_FILE).orElseThrow().findMessageTypeByName("Meta"));
  }
}
