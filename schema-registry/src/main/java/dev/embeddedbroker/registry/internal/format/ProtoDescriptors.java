package dev.embeddedbroker.registry.internal.format;

import com.google.protobuf.DescriptorProtos.DescriptorProto;
import com.google.protobuf.DescriptorProtos.EnumDescriptorProto;
import com.google.protobuf.DescriptorProtos.FieldDescriptorProto;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.TextFormat;
import com.squareup.wire.schema.Field;
import com.squareup.wire.schema.internal.parser.EnumElement;
import com.squareup.wire.schema.internal.parser.FieldElement;
import com.squareup.wire.schema.internal.parser.MessageElement;
import com.squareup.wire.schema.internal.parser.OneOfElement;
import com.squareup.wire.schema.internal.parser.OptionElement;
import com.squareup.wire.schema.internal.parser.ProtoFileElement;
import com.squareup.wire.schema.internal.parser.TypeElement;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Turns what Wire has parsed into a descriptor, which Protobuf's own library then checks. */
final class ProtoDescriptors {
  private static final Pattern MAP = Pattern.compile("map<\\s*(\\S+)\\s*,\\s*(\\S+)\\s*>");
  private static final Pattern SCALAR =
      Pattern.compile("double|float|bool|string|bytes|([us]?int|s?fixed)(32|64)");

  private final boolean proto3;

  private ProtoDescriptors(boolean proto3) {
    this.proto3 = proto3;
  }

  static FileDescriptorProto of(ProtoFileElement parsed) {
    String syntax = Objects.toString(parsed.getSyntax(), "proto2");
    ProtoDescriptors descriptors = new ProtoDescriptors(syntax.equals("proto3"));
    FileDescriptorProto.Builder file =
        FileDescriptorProto.newBuilder()
            .setName("default")
            .setSyntax(syntax)
            .setPackage(Objects.toString(parsed.getPackageName(), ""))
            .addAllDependency(parsed.getImports());
    parsed
        .getPublicImports()
        .forEach(name -> file.addPublicDependency(file.getDependencyCount()).addDependency(name));
    setOptions(parsed.getOptions(), file::getOptionsBuilder);
    descriptors.types(parsed.getTypes(), file::addMessageType, file::addEnumType);
    return file.build();
  }

  /** With full type names and JSON names, as protoc writes them and some clients need them. */
  static FileDescriptorProto qualified(FileDescriptor file) {
    return file.toProto().toBuilder()
        .clearMessageType()
        .addAllMessageType(
            file.getMessageTypes().stream().map(ProtoDescriptors::qualified).toList())
        .build();
  }

  static String typeName(FieldDescriptor field) {
    return switch (field.getJavaType()) {
      case MESSAGE -> "." + field.getMessageType().getFullName().replaceFirst("^\\.", "");
      case ENUM -> "." + field.getEnumType().getFullName();
      default -> field.getType().name().toLowerCase(Locale.ROOT);
    };
  }

  private static DescriptorProto qualified(Descriptor message) {
    DescriptorProto.Builder copy = message.toProto().toBuilder().clearField().clearNestedType();
    message.getNestedTypes().forEach(each -> copy.addNestedType(qualified(each)));
    for (FieldDescriptor field : message.getFields()) {
      FieldDescriptorProto.Builder proto =
          field.toProto().toBuilder()
              .setJsonName(field.getJsonName())
              .setType(field.getType().toProto());
      copy.addField(proto.hasTypeName() ? proto.setTypeName(typeName(field)) : proto);
    }
    return copy.build();
  }

  private void types(
      List<TypeElement> types,
      java.util.function.Consumer<DescriptorProto> messages,
      java.util.function.Consumer<EnumDescriptorProto> enums) {
    for (TypeElement type : types) {
      if (type instanceof MessageElement message) {
        messages.accept(message(message));
      } else if (type instanceof EnumElement choice) {
        EnumDescriptorProto.Builder proto =
            EnumDescriptorProto.newBuilder().setName(choice.getName());
        choice
            .getConstants()
            .forEach(
                each -> proto.addValueBuilder().setName(each.getName()).setNumber(each.getTag()));
        setOptions(choice.getOptions(), proto::getOptionsBuilder);
        enums.accept(proto.build());
      }
    }
  }

  private DescriptorProto message(MessageElement parsed) {
    if (!parsed.getGroups().isEmpty()
        || parsed.getOneOfs().stream().anyMatch(each -> !each.getGroups().isEmpty())) {
      throw new IllegalArgumentException(
          "Groups, as in " + parsed.getName() + ", are not supported");
    }
    DescriptorProto.Builder message = DescriptorProto.newBuilder().setName(parsed.getName());
    types(parsed.getNestedTypes(), message::addNestedType, message::addEnumType);
    for (OneOfElement oneOf : parsed.getOneOfs()) {
      oneOf
          .getFields()
          .forEach(
              each ->
                  message.addField(
                      field(each, message).setOneofIndex(message.getOneofDeclCount())));
      message.addOneofDeclBuilder().setName(oneOf.getName());
    }
    for (FieldElement each : parsed.getFields()) {
      FieldDescriptorProto.Builder field = field(each, message);
      if (proto3 && each.getLabel() == Field.Label.OPTIONAL) {
        field.setProto3Optional(true).setOneofIndex(message.getOneofDeclCount());
        message.addOneofDeclBuilder().setName("_" + each.getName());
      }
      message.addField(field);
    }
    setOptions(parsed.getOptions(), message::getOptionsBuilder);
    return message.build();
  }

  private static FieldDescriptorProto.Builder field(
      FieldElement parsed, DescriptorProto.Builder message) {
    Matcher map = MAP.matcher(parsed.getType());
    String type = parsed.getType();
    if (map.matches()) {
      type =
          Pattern.compile("(?:^|_+)(.?)")
                  .matcher(parsed.getName())
                  .replaceAll(part -> part.group(1).toUpperCase(Locale.ROOT))
              + "Entry";
      message
          .addNestedTypeBuilder()
          .setName(type)
          .addField(field("key", 1, map.group(1)))
          .addField(field("value", 2, map.group(2)))
          .getOptionsBuilder()
          .setMapEntry(true);
    }
    FieldDescriptorProto.Builder field = field(parsed.getName(), parsed.getTag(), type);
    if (map.matches() || parsed.getLabel() == Field.Label.REPEATED) {
      field.setLabel(FieldDescriptorProto.Label.LABEL_REPEATED);
    } else if (parsed.getLabel() == Field.Label.REQUIRED) {
      field.setLabel(FieldDescriptorProto.Label.LABEL_REQUIRED);
    }
    Optional.ofNullable(parsed.getDefaultValue()).ifPresent(field::setDefaultValue);
    Optional.ofNullable(parsed.getJsonName()).ifPresent(field::setJsonName);
    setOptions(parsed.getOptions(), field::getOptionsBuilder);
    return field;
  }

  private static FieldDescriptorProto.Builder field(String name, int number, String type) {
    FieldDescriptorProto.Builder field =
        FieldDescriptorProto.newBuilder()
            .setName(name)
            .setNumber(number)
            .setLabel(FieldDescriptorProto.Label.LABEL_OPTIONAL);
    return SCALAR.matcher(type).matches()
        ? field.setType(FieldDescriptorProto.Type.valueOf("TYPE_" + type.toUpperCase(Locale.ROOT)))
        : field.setTypeName(type);
  }

  /** Custom options stay in the text alone. They do not change how a message is written. */
  private static void setOptions(
      List<OptionElement> options, Supplier<com.google.protobuf.Message.Builder> target) {
    for (OptionElement option : options) {
      if (!option.isParenthesized()) {
        String value =
            option.getKind() == OptionElement.Kind.STRING
                ? '"'
                    + TextFormat.escapeDoubleQuotesAndBackslashes(option.getValue().toString())
                    + '"'
                : option.getValue().toString();
        try {
          TextFormat.merge(option.getName() + ": " + value, target.get());
        } catch (TextFormat.ParseException e) {
          throw new IllegalArgumentException("The option " + option.getName() + " is not valid", e);
        }
      }
    }
  }
}
