package dev.embeddedbroker.registry.internal.format;

import com.google.protobuf.AnyProto;
import com.google.protobuf.ApiProto;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.DescriptorProtos;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.DescriptorValidationException;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.DurationProto;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.EmptyProto;
import com.google.protobuf.FieldMaskProto;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.SourceContextProto;
import com.google.protobuf.StructProto;
import com.google.protobuf.TextFormat;
import com.google.protobuf.TimestampProto;
import com.google.protobuf.TypeProto;
import com.google.protobuf.WrappersProto;
import com.squareup.wire.schema.Location;
import com.squareup.wire.schema.internal.parser.ProtoFileElement;
import com.squareup.wire.schema.internal.parser.ProtoParser;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A Protobuf file. Java clients send its text, and others its descriptor in Base64. */
record ProtobufSchema(FileDescriptor file, String text) implements ParsedSchema {
  private static final List<FileDescriptor> WELL_KNOWN =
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
          WrappersProto.getDescriptor());

  static ProtobufSchema of(String given, Map<String, ParsedSchema> references) {
    try {
      if (given.matches("[A-Za-z0-9+/]++=*+\\s*+")) {
        FileDescriptor file =
            link(
                FileDescriptorProto.parseFrom(Base64.getDecoder().decode(given.strip())),
                references);
        return new ProtobufSchema(file, parse(ProtoPrinter.print(file)).toSchema());
      }
      ProtoFileElement parsed = parse(given);
      return new ProtobufSchema(link(ProtoDescriptors.of(parsed), references), parsed.toSchema());
    } catch (InvalidProtocolBufferException | DescriptorValidationException e) {
      throw new IllegalArgumentException(e.getMessage(), e);
    }
  }

  static Set<String> imports(String text) {
    return ProtoDescriptors.of(parse(text)).getDependencyList().stream()
        .filter(name -> !isBuiltIn(name))
        .collect(Collectors.toCollection(TreeSet::new));
  }

  @Override
  public String normalised() {
    return parse(ProtoPrinter.print(file)).toSchema();
  }

  @Override
  public String serialized() {
    return Base64.getEncoder().encodeToString(ProtoDescriptors.qualified(file).toByteArray());
  }

  @Override
  public List<String> problemsReading(ParsedSchema writer) {
    return ProtoComparison.problems(file, ((ProtobufSchema) writer).file);
  }

  @Override
  public String decode(byte[] payload) throws IOException {
    // The path of the message within the file comes first. An empty one is the first message.
    CodedInputStream in = CodedInputStream.newInstance(payload);
    int length = in.readSInt32();
    Descriptor type = file.getMessageTypes().get(length == 0 ? 0 : in.readSInt32());
    for (int step = 1; step < length; step++) {
      type = type.getNestedTypes().get(in.readSInt32());
    }
    return type.getName()
        + " { "
        + TextFormat.printer()
            .emittingSingleLine(true)
            .escapingNonAscii(false)
            .printToString(DynamicMessage.parseFrom(type, in))
            .strip()
        + " }";
  }

  private static ProtoFileElement parse(String text) {
    int depth = 0;
    for (char each : text.toCharArray()) {
      depth += each == '{' ? 1 : each == '}' ? -1 : 0;
      if (depth > Trees.MAX_DEPTH / 4) {
        throw new IllegalArgumentException(
            "It is nested more than " + Trees.MAX_DEPTH / 4 + " deep");
      }
    }
    // Comments are no part of a schema. Strings may hold what looks like one.
    String bare =
        Pattern.compile(
                "(\"(?:[^\"\\\\\\n]++|\\\\.)*+\"|'(?:[^'\\\\\\n]++|\\\\.)*+')|//[^\\n]*+|(?s:/\\*.*?(?:\\*/|\\z))")
            .matcher(text)
            .replaceAll(
                found ->
                    found.group(1) != null ? "$1" : " " + found.group().replaceAll("[^\\n]", ""));
    try {
      return ProtoParser.Companion.parse(Location.get(""), bare);
    } catch (IllegalStateException e) {
      throw new IllegalArgumentException(e.getMessage(), e);
    }
  }

  private static FileDescriptor link(
      FileDescriptorProto proto, Map<String, ParsedSchema> references)
      throws DescriptorValidationException {
    List<FileDescriptor> imported = new ArrayList<>();
    for (String name : proto.getDependencyList()) {
      if (references.get(name) instanceof ProtobufSchema reference) {
        imported.add(
            FileDescriptor.buildFrom(
                reference.file.toProto().toBuilder().setName(name).build(),
                reference.file.getDependencies().toArray(FileDescriptor[]::new),
                true));
      } else if (isBuiltIn(name)) {
        WELL_KNOWN.stream().filter(each -> each.getName().equals(name)).forEach(imported::add);
      } else {
        throw new IllegalArgumentException(
            "The import \"" + name + "\" is not among its references");
      }
    }
    // Clients register no file of google/type or confluent. Their types are compared by name.
    return FileDescriptor.buildFrom(
        proto,
        imported.toArray(FileDescriptor[]::new),
        imported.size() < proto.getDependencyCount());
  }

  private static boolean isBuiltIn(String name) {
    return name.matches("(google/protobuf|google/type|confluent)/.*");
  }
}
