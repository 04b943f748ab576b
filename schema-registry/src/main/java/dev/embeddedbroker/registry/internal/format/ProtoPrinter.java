package dev.embeddedbroker.registry.internal.format;

import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.EnumDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.Descriptors.OneofDescriptor;
import com.google.protobuf.TextFormat;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Prints a descriptor as a {@code .proto} file, with full type names and with fields in the order
 * of their numbers.
 */
final class ProtoPrinter {
  private final StringBuilder out = new StringBuilder();
  private final boolean proto3;

  private ProtoPrinter(boolean proto3) {
    this.proto3 = proto3;
  }

  static String print(FileDescriptor file) {
    FileDescriptorProto proto = file.toProto();
    if (proto.hasEdition()) {
      throw new IllegalArgumentException(
          "Protobuf editions are not supported: use proto2 or proto3");
    }
    ProtoPrinter printer = new ProtoPrinter(proto.getSyntax().equals("proto3"));
    printer.line("syntax = \"" + (printer.proto3 ? "proto3" : "proto2") + "\";");
    if (!file.getPackage().isEmpty()) {
      printer.line("package " + file.getPackage() + ";");
    }
    IntStream.range(0, proto.getDependencyCount())
        .mapToObj(
            index ->
                "import "
                    + (proto.getPublicDependencyList().contains(index) ? "public " : "")
                    + quoted(proto.getDependency(index))
                    + ";")
        .sorted()
        .forEach(printer::line);
    printer.optionLines(proto.getOptions());
    file.getMessageTypes().forEach(printer::message);
    file.getEnumTypes().forEach(printer::choice);
    return printer.out.toString();
  }

  private void message(Descriptor message) {
    line("message " + message.getName() + " {");
    optionLines(message.toProto().getOptions());
    fields(message.getFields().stream().filter(field -> field.getRealContainingOneof() == null));
    for (OneofDescriptor oneOf : message.getRealOneofs()) {
      line("oneof " + oneOf.getName() + " {");
      fields(oneOf.getFields().stream());
      line("}");
    }
    message.getNestedTypes().stream()
        .filter(each -> !each.getOptions().getMapEntry())
        .forEach(this::message);
    message.getEnumTypes().forEach(this::choice);
    line("}");
  }

  private void choice(EnumDescriptor choice) {
    line("enum " + choice.getName() + " {");
    optionLines(choice.toProto().getOptions());
    choice.getValues().forEach(each -> line(each.getName() + " = " + each.getNumber() + ";"));
    line("}");
  }

  private void fields(Stream<FieldDescriptor> fields) {
    fields
        .sorted(Comparator.comparingInt(FieldDescriptor::getNumber))
        .forEach(
            field -> {
              List<String> options = options(field.toProto().getOptions());
              if (field.hasDefaultValue()) {
                String value = field.toProto().getDefaultValue();
                options.add(
                    "default = "
                        + (field.getType() == FieldDescriptor.Type.STRING
                                || field.getType() == FieldDescriptor.Type.BYTES
                            ? quoted(value)
                            : value));
              }
              line(
                  type(field)
                      + " "
                      + field.getName()
                      + " = "
                      + field.getNumber()
                      + (options.isEmpty() ? "" : " " + options)
                      + ";");
            });
  }

  private String type(FieldDescriptor field) {
    if (field.isMapField()) {
      return field.getMessageType().getFields().stream()
          .map(ProtoDescriptors::typeName)
          .collect(Collectors.joining(", ", "map<", ">"));
    }
    boolean optional =
        proto3 ? field.toProto().getProto3Optional() : field.getRealContainingOneof() == null;
    return (field.isRepeated()
            ? "repeated "
            : field.isRequired() ? "required " : optional ? "optional " : "")
        + ProtoDescriptors.typeName(field);
  }

  private void optionLines(com.google.protobuf.Message options) {
    options(options).forEach(option -> line("option " + option + ";"));
  }

  private static List<String> options(com.google.protobuf.Message options) {
    List<String> found = new ArrayList<>();
    options
        .getAllFields()
        .forEach(
            (option, value) -> {
              if (!option.isRepeated()
                  && option.getJavaType() != FieldDescriptor.JavaType.MESSAGE) {
                found.add(
                    option.getName()
                        + " = "
                        + (value instanceof String text ? quoted(text) : value));
              }
            });
    return found;
  }

  private static String quoted(String text) {
    return '"' + TextFormat.escapeDoubleQuotesAndBackslashes(text) + '"';
  }

  private void line(String text) {
    out.append(text).append('\n');
  }
}
