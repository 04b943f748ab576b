package dev.embeddedbroker.registry.internal.format;

import static dev.embeddedbroker.registry.internal.format.ProtoOptions.quoted;

import com.google.protobuf.ByteString;
import com.google.protobuf.DescriptorProtos.DescriptorProto;
import com.google.protobuf.DescriptorProtos.EnumDescriptorProto;
import com.google.protobuf.DescriptorProtos.FieldDescriptorProto;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.DescriptorProtos.ServiceDescriptorProto;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Turns a descriptor, which is what clients other than Java's send, into the source of its file. Of
 * the custom options, Confluent's registry can read only its own from a descriptor.
 */
final class ProtoSource {
  // Confluent's registry puts these first, and the others by their numbers.
  private static final List<String> FIRST_OPTIONS =
      List.of(
          "java_package",
          "java_outer_classname",
          "java_multiple_files",
          "java_generate_equals_and_hash",
          "java_string_check_utf8",
          "ctype",
          "packed",
          "jstype");

  private final StringBuilder out = new StringBuilder();
  private final boolean proto3;

  private ProtoSource(boolean proto3) {
    this.proto3 = proto3;
  }

  static String of(FileDescriptorProto file) {
    ProtoSource source = new ProtoSource(file.getSyntax().equals("proto3"));
    if (file.getSyntax().matches("proto[23]")) {
      source.line("syntax = " + quoted(file.getSyntax()) + ";");
    }
    if (!file.getPackage().isEmpty()) {
      source.line("package " + file.getPackage() + ";");
    }
    for (int index = 0; index < file.getDependencyCount(); index++) {
      String kind = file.getPublicDependencyList().contains(index) ? "public " : "";
      source.line("import " + kind + quoted(file.getDependency(index)) + ";");
    }
    source.optionLines(file.getOptions(), "file");
    file.getMessageTypeList().forEach(source::message);
    file.getEnumTypeList().forEach(source::choice);
    source.extended(file.getExtensionList());
    file.getServiceList().forEach(source::service);
    return source.out.toString();
  }

  private void message(DescriptorProto message) {
    line("message " + message.getName() + " {");
    optionLines(message.getOptions(), "message");
    message
        .getReservedRangeList()
        .forEach(each -> range("reserved", each.getStart(), each.getEnd() - 1));
    message.getReservedNameList().forEach(each -> line("reserved " + quoted(each) + ";"));
    message
        .getExtensionRangeList()
        .forEach(each -> range("extensions", each.getStart(), each.getEnd() - 1));
    Map<String, List<FieldDescriptorProto>> oneOfs = new LinkedHashMap<>();
    for (FieldDescriptorProto field : message.getFieldList()) {
      if (isInOneOf(field)) {
        String name = message.getOneofDecl(field.getOneofIndex()).getName();
        oneOfs.computeIfAbsent("oneof " + name, any -> new ArrayList<>()).add(field);
      } else {
        field(field);
      }
    }
    oneOfs.forEach(this::block);
    extended(message.getExtensionList());
    message.getNestedTypeList().forEach(this::message);
    message.getEnumTypeList().forEach(this::choice);
    line("}");
  }

  private void choice(EnumDescriptorProto choice) {
    line("enum " + choice.getName() + " {");
    optionLines(choice.getOptions(), "enum");
    choice
        .getReservedRangeList()
        .forEach(each -> range("reserved", each.getStart(), each.getEnd()));
    choice.getReservedNameList().forEach(each -> line("reserved " + quoted(each) + ";"));
    choice
        .getValueList()
        .forEach(
            each ->
                numbered(
                    each.getName(), each.getNumber(), options(each.getOptions(), "enum_value")));
    line("}");
  }

  private void service(ServiceDescriptorProto service) {
    line("service " + service.getName() + " {");
    optionLines(service.getOptions(), "");
    for (var call : service.getMethodList()) {
      line("rpc " + call.getName() + (call.getClientStreaming() ? " (stream " : " ("));
      line(call.getInputType() + ") returns (" + (call.getServerStreaming() ? "stream " : ""));
      line(call.getOutputType() + ") {");
      optionLines(call.getOptions(), "");
      line("}");
    }
    line("}");
  }

  private void extended(List<FieldDescriptorProto> fields) {
    fields.stream()
        .collect(
            Collectors.groupingBy(
                each -> "extend " + each.getExtendee(), LinkedHashMap::new, Collectors.toList()))
        .forEach(this::block);
  }

  private void block(String head, List<FieldDescriptorProto> fields) {
    line(head + " {");
    fields.forEach(this::field);
    line("}");
  }

  private void field(FieldDescriptorProto field) {
    List<String> options = options(field.getOptions(), "field");
    if (field.hasDefaultValue() && !proto3) {
      options.add("default = " + quoted(field.getDefaultValue()));
    }
    if (field.hasJsonName()) {
      options.add("json_name = " + quoted(field.getJsonName()));
    }
    boolean hasLabel =
        field.getLabel() == FieldDescriptorProto.Label.LABEL_REPEATED
            || field.getProto3Optional()
            || (!proto3 && !isInOneOf(field));
    numbered(
        (hasLabel ? word(field.getLabel()) + " " : "")
            + (field.hasTypeName() ? field.getTypeName() : word(field.getType()))
            + " "
            + field.getName(),
        field.getNumber(),
        options);
  }

  private static boolean isInOneOf(FieldDescriptorProto field) {
    return field.hasOneofIndex() && !field.getProto3Optional();
  }

  private static String word(Enum<?> constant) {
    return constant.name().replaceFirst(".*_", "").toLowerCase(Locale.ROOT);
  }

  private void numbered(String head, int number, List<String> options) {
    line(head + " = " + number + (options.isEmpty() ? "" : " " + options) + ";");
  }

  private void range(String word, int first, int last) {
    line(word + " " + (first == last ? first : first + " to " + last) + ";");
  }

  private void optionLines(Message options, String owner) {
    options(options, owner).forEach(option -> line("option " + option + ";"));
  }

  private static List<String> options(Message options, String owner) {
    List<String> found = new ArrayList<>();
    options.getAllFields().entrySet().stream()
        .filter(each -> !each.getKey().getName().equals("uninterpreted_option"))
        .sorted(
            Comparator.comparingLong(
                each -> Integer.toUnsignedLong(FIRST_OPTIONS.indexOf(each.getKey().getName()))))
        .forEach(
            each ->
                (each.getValue() instanceof List<?> values ? values : List.of(each.getValue()))
                    .forEach(value -> found.add(each.getKey().getName() + " = " + value(value))));
    List<ByteString> meta =
        options.getUnknownFields().getField(ProtoBuiltIns.META).getLengthDelimitedList();
    if (!meta.isEmpty() && !owner.isEmpty()) {
      try {
        Message read = DynamicMessage.parseFrom(ProtoBuiltIns.meta(), ByteString.copyFrom(meta));
        found.add("(confluent." + owner + "_meta) = " + value(read));
      } catch (InvalidProtocolBufferException e) {
        throw new IllegalArgumentException("Its option " + owner + "_meta cannot be read", e);
      }
    }
    return found;
  }

  private static String value(Object value) {
    if (value instanceof Message message) {
      return message.getAllFields().entrySet().stream()
          .map(each -> each.getKey().getName() + ": " + value(each.getValue()))
          .collect(Collectors.joining(", ", "{", "}"));
    }
    if (value instanceof List<?> items) {
      return items.stream().map(ProtoSource::value).toList().toString();
    }
    return value instanceof String text ? quoted(text) : value.toString();
  }

  private void line(String text) {
    out.append(text).append('\n');
  }
}
