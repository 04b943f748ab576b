package dev.embeddedbroker.registry.internal.format;

import com.google.protobuf.DescriptorProtos.DescriptorProto;
import com.google.protobuf.DescriptorProtos.EnumDescriptorProto;
import com.google.protobuf.DescriptorProtos.EnumValueDescriptorProto;
import com.google.protobuf.DescriptorProtos.FieldDescriptorProto;
import com.google.protobuf.DescriptorProtos.FieldDescriptorProto.Label;
import com.google.protobuf.DescriptorProtos.FieldDescriptorProto.Type;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.DescriptorProtos.MethodDescriptorProto;
import com.google.protobuf.DescriptorProtos.ServiceDescriptorProto;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.Message;
import com.google.protobuf.TextFormat;
import com.google.protobuf.UnknownFieldSet;
import com.squareup.wire.Syntax;
import com.squareup.wire.schema.Field;
import com.squareup.wire.schema.internal.parser.EnumElement;
import com.squareup.wire.schema.internal.parser.ExtendElement;
import com.squareup.wire.schema.internal.parser.FieldElement;
import com.squareup.wire.schema.internal.parser.MessageElement;
import com.squareup.wire.schema.internal.parser.OneOfElement;
import com.squareup.wire.schema.internal.parser.OptionElement;
import com.squareup.wire.schema.internal.parser.ProtoFileElement;
import com.squareup.wire.schema.internal.parser.ReservedElement;
import com.squareup.wire.schema.internal.parser.ServiceElement;
import com.squareup.wire.schema.internal.parser.TypeElement;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import kotlin.ranges.IntRange;

/**
 * Turns what Wire has parsed into a descriptor. Like Confluent's registry, it leaves groups out.
 */
record ProtoDescriptors(ProtoNames names, boolean proto3, String scope) {
  static FileDescriptorProto.Builder of(ProtoFileElement parsed, ProtoNames names) {
    ProtoDescriptors descriptors =
        new ProtoDescriptors(names, parsed.getSyntax() == Syntax.PROTO_3, ProtoNames.scope(parsed));
    FileDescriptorProto.Builder file =
        FileDescriptorProto.newBuilder().setName("default").addAllDependency(parsed.getImports());
    Optional.ofNullable(parsed.getSyntax()).map(Syntax::toString).ifPresent(file::setSyntax);
    Optional.ofNullable(parsed.getPackageName()).ifPresent(file::setPackage);
    parsed
        .getPublicImports()
        .forEach(name -> file.addPublicDependency(file.getDependencyCount()).addDependency(name));
    descriptors.options(parsed.getOptions(), file::getOptionsBuilder);
    descriptors.types(parsed.getTypes(), file::addMessageType, file::addEnumType);
    descriptors.extended(parsed.getExtendDeclarations(), file::addExtension);
    parsed.getServices().forEach(each -> descriptors.service(each, file.addServiceBuilder()));
    return file;
  }

  private void types(
      List<TypeElement> types,
      Consumer<DescriptorProto> messages,
      Consumer<EnumDescriptorProto> enums) {
    for (TypeElement type : types) {
      if (type instanceof MessageElement message) {
        messages.accept(
            new ProtoDescriptors(names, proto3, ProtoNames.join(scope, type.getName()))
                .message(message));
      } else {
        enums.accept(choice((EnumElement) type));
      }
    }
  }

  private EnumDescriptorProto choice(EnumElement parsed) {
    EnumDescriptorProto.Builder choice = EnumDescriptorProto.newBuilder().setName(parsed.getName());
    for (var each : parsed.getConstants()) {
      EnumValueDescriptorProto.Builder value =
          choice.addValueBuilder().setName(each.getName()).setNumber(each.getTag());
      options(each.getOptions(), value::getOptionsBuilder);
    }
    for (ReservedElement each : parsed.getReserveds()) {
      ranges(
          each.getValues(),
          (first, last) -> choice.addReservedRangeBuilder().setStart(first).setEnd(last),
          choice::addReservedName);
    }
    options(parsed.getOptions(), choice::getOptionsBuilder);
    return choice.build();
  }

  private DescriptorProto message(MessageElement parsed) {
    DescriptorProto.Builder message = DescriptorProto.newBuilder().setName(parsed.getName());
    types(parsed.getNestedTypes(), message::addNestedType, message::addEnumType);
    for (OneOfElement oneOf : parsed.getOneOfs()) {
      for (FieldElement each : oneOf.getFields()) {
        message.addField(
            field(each, each.getType())
                .setLabel(Label.LABEL_OPTIONAL)
                .setOneofIndex(message.getOneofDeclCount()));
      }
      message.addOneofDeclBuilder().setName(oneOf.getName());
    }
    parsed.getFields().forEach(each -> addField(each, message));
    for (ReservedElement each : parsed.getReserveds()) {
      ranges(
          each.getValues(),
          (first, last) -> message.addReservedRangeBuilder().setStart(first).setEnd(last + 1),
          message::addReservedName);
    }
    for (var each : parsed.getExtensions()) {
      ranges(
          each.getValues(),
          (first, last) -> message.addExtensionRangeBuilder().setStart(first).setEnd(last + 1),
          noName -> {});
    }
    extended(parsed.getExtendDeclarations(), message::addExtension);
    options(parsed.getOptions(), message::getOptionsBuilder);
    return message.build();
  }

  private void addField(FieldElement parsed, DescriptorProto.Builder message) {
    List<String> map = ProtoNames.writtenMap(parsed.getType());
    if (map.isEmpty()) {
      FieldDescriptorProto.Builder field = field(parsed, parsed.getType());
      if (proto3 && parsed.getLabel() == Field.Label.OPTIONAL) {
        field.setProto3Optional(true).setOneofIndex(message.getOneofDeclCount());
        message.addOneofDeclBuilder().setName("_" + parsed.getName());
      }
      message.addField(field);
      return;
    }
    String entry =
        Pattern.compile("(?:^|_+)(.?)")
                .matcher(parsed.getName())
                .replaceAll(part -> part.group(1).toUpperCase(Locale.ROOT))
            + "Entry";
    message
        .addNestedTypeBuilder()
        .setName(entry)
        .addField(field("key", 1, map.get(0)))
        .addField(field("value", 2, map.get(1)))
        .getOptionsBuilder()
        .setMapEntry(true);
    message.addField(field(parsed, entry).setLabel(Label.LABEL_REPEATED));
  }

  private void extended(List<ExtendElement> extended, Consumer<FieldDescriptorProto> target) {
    for (ExtendElement each : extended) {
      for (FieldElement field : each.getFields()) {
        target.accept(field(field, field.getType()).setExtendee(each.getName()).build());
      }
    }
  }

  private void service(ServiceElement parsed, ServiceDescriptorProto.Builder service) {
    options(parsed.getOptions(), service.setName(parsed.getName())::getOptionsBuilder);
    for (var each : parsed.getRpcs()) {
      MethodDescriptorProto.Builder call =
          service
              .addMethodBuilder()
              .setName(each.getName())
              .setInputType(each.getRequestType())
              .setOutputType(each.getResponseType())
              .setClientStreaming(each.getRequestStreaming())
              .setServerStreaming(each.getResponseStreaming());
      options(each.getOptions(), call::getOptionsBuilder);
    }
  }

  private FieldDescriptorProto.Builder field(FieldElement parsed, String type) {
    FieldDescriptorProto.Builder field = field(parsed.getName(), parsed.getTag(), type);
    Optional.ofNullable(parsed.getLabel())
        .ifPresent(label -> field.setLabel(Label.valueOf("LABEL_" + label.name())));
    Optional.ofNullable(parsed.getDefaultValue()).ifPresent(field::setDefaultValue);
    Optional.ofNullable(parsed.getJsonName()).ifPresent(field::setJsonName);
    options(parsed.getOptions(), field::getOptionsBuilder);
    return field;
  }

  private FieldDescriptorProto.Builder field(String name, int number, String type) {
    FieldDescriptorProto.Builder field =
        FieldDescriptorProto.newBuilder().setName(name).setNumber(number);
    if (ProtoNames.isScalar(type)) {
      return field.setType(Type.valueOf("TYPE_" + type.toUpperCase(Locale.ROOT)));
    }
    boolean isEnum =
        names.type(type, scope).filter(found -> found.element() instanceof EnumElement).isPresent();
    return field.setType(isEnum ? Type.TYPE_ENUM : Type.TYPE_MESSAGE).setTypeName(type);
  }

  private static void ranges(
      List<?> values, BiConsumer<Integer, Integer> numbers, Consumer<String> names) {
    for (Object value : values) {
      if (value instanceof IntRange range) {
        numbers.accept(range.getFirst(), range.getLast());
      } else if (value instanceof Integer number) {
        numbers.accept(number, number);
      } else {
        names.accept(value.toString());
      }
    }
  }

  /** Custom options other than Confluent's stay in the text alone, as do those that do not fit. */
  private void options(List<OptionElement> options, Supplier<Message.Builder> target) {
    ProtoOptions printer = new ProtoOptions(names, ProtoPrinter.Style.AS_GIVEN, scope);
    for (OptionElement option : options) {
      String value = printer.valueOf(option);
      if (!option.isParenthesized()) {
        Message.Builder all = target.get();
        read(option.getName() + ": " + value, all.getDefaultInstanceForType())
            .ifPresent(all::mergeFrom);
      } else if (option.getName().matches("\\.?confluent\\.\\w+_meta") && value.startsWith("{")) {
        read(
                value.substring(1, value.length() - 1),
                DynamicMessage.getDefaultInstance(ProtoBuiltIns.meta()))
            .map(
                meta ->
                    UnknownFieldSet.newBuilder()
                        .mergeLengthDelimitedField(ProtoBuiltIns.META, meta.toByteString()))
            .ifPresent(extension -> target.get().mergeUnknownFields(extension.build()));
      }
    }
  }

  private static Optional<Message> read(String text, Message type) {
    try {
      Message.Builder read = type.newBuilderForType();
      TextFormat.merge(text, read);
      return Optional.of(read.buildPartial());
    } catch (TextFormat.ParseException e) {
      return Optional.empty();
    }
  }
}
