package dev.embeddedbroker.registry.internal.format;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.DescriptorValidationException;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.TextFormat;
import com.squareup.wire.schema.Location;
import com.squareup.wire.schema.internal.parser.MessageElement;
import com.squareup.wire.schema.internal.parser.ProtoFileElement;
import com.squareup.wire.schema.internal.parser.ProtoParser;
import dev.embeddedbroker.registry.internal.format.ProtoPrinter.Style;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A Protobuf file. Java clients send its text, and others its descriptor in Base64. */
final class ProtobufSchema implements ParsedSchema {
  private static final int MAX_DEPTH = 50;
  private static final int MOST_TYPES = 10_000;
  private static final Pattern TYPE =
      Pattern.compile("\\b(message|enum|service)\\s++\\w++\\s*+\\{");

  private final Map<String, ParsedSchema> references;
  private final ProtoFileElement file;
  private final String text;

  ProtobufSchema(String given, Map<String, ParsedSchema> references) {
    this.references = references;
    file = parse(given.matches("[A-Za-z0-9+/]++=*+\\s*+") ? source(given.strip()) : given);
    ProtoNames names = names();
    text = ProtoPrinter.print(file, names, Style.AS_GIVEN);
    // That each type is known is all that Confluent's registry checks by default.
    ProtoPrinter.print(file, names, Style.NORMAL);
  }

  static boolean hasTypes(String text) {
    ProtoFileElement file = parse(text);
    return !file.getTypes().isEmpty()
        || !file.getServices().isEmpty()
        || !file.getExtendDeclarations().isEmpty()
        || !file.getPublicImports().isEmpty();
  }

  static Set<String> imports(String text) {
    ProtoFileElement file = parse(text);
    return Stream.concat(file.getImports().stream(), file.getPublicImports().stream())
        .filter(name -> !name.matches("(google|confluent)/.*") || !ProtoBuiltIns.has(name))
        .collect(Collectors.toCollection(TreeSet::new));
  }

  @Override
  public String text() {
    return text;
  }

  @Override
  public String normalised() {
    return ProtoPrinter.print(file, names(), Style.NORMAL);
  }

  @Override
  public Optional<String> formatted(String style) {
    return switch (style.toLowerCase(Locale.ROOT)) {
      case "serialized" ->
          Optional.of(
              Base64.getEncoder().encodeToString(linked("default").toProto().toByteArray()));
      case "ignore_extensions" ->
          Optional.of(ProtoPrinter.print(file, names(), Style.WITHOUT_EXTENSIONS));
      default -> Optional.empty();
    };
  }

  @Override
  public Map<String, ParsedSchema> references() {
    return references;
  }

  @Override
  public List<String> problemsReading(ParsedSchema writer, Policy policy) {
    ProtobufSchema other = (ProtobufSchema) writer;
    return new ProtoComparison(names(), other.names()).problems(file, other.file);
  }

  @Override
  public boolean hasTopLevelField(String name) {
    return file.getTypes().stream()
        .filter(MessageElement.class::isInstance)
        .flatMap(each -> ((MessageElement) each).getFields().stream())
        .anyMatch(field -> field.getName().equals(name));
  }

  @Override
  public void validateFields() {
    linked("default");
  }

  @Override
  public String decode(byte[] payload) throws IOException {
    // The path of the message within the file comes first. An empty one is the first message.
    CodedInputStream in = CodedInputStream.newInstance(payload);
    int length = in.readSInt32();
    Descriptor type = linked("default").getMessageTypes().get(length == 0 ? 0 : in.readSInt32());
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

  FileDescriptor linked(String name) {
    ProtoNames names = names();
    Map<String, FileDescriptor> linked = new HashMap<>();
    allReferences()
        .forEach(
            (path, each) -> linked.put(path, ((ProtobufSchema) each).link(path, names, linked)));
    return link(name, names, linked);
  }

  static ProtoFileElement parse(String text) {
    int depth = 0;
    for (char each : text.toCharArray()) {
      depth += each == '{' ? 1 : each == '}' ? -1 : 0;
      if (depth > MAX_DEPTH) {
        throw new IllegalArgumentException("It is nested more than " + MAX_DEPTH + " deep");
      }
    }
    // Wire compares each type's name with all the others.
    if (TYPE.matcher(text).results().count() > MOST_TYPES) {
      throw new IllegalArgumentException(
          "It has more than " + MOST_TYPES + " messages, enums and services");
    }
    return ProtoParser.Companion.parse(Location.get(""), text);
  }

  private static String source(String descriptor) {
    try {
      return ProtoSource.of(FileDescriptorProto.parseFrom(Base64.getDecoder().decode(descriptor)));
    } catch (InvalidProtocolBufferException | IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "It is neither a .proto file nor a descriptor in Base64: " + e.getMessage(), e);
    }
  }

  private ProtoNames names() {
    return new ProtoNames(
        Stream.concat(allReferences().values().stream(), Stream.of(this))
            .map(each -> ((ProtobufSchema) each).file)
            .toList());
  }

  private FileDescriptor link(String name, ProtoNames names, Map<String, FileDescriptor> linked) {
    FileDescriptorProto.Builder proto = ProtoDescriptors.of(file, names).setName(name);
    List<String> imports = List.copyOf(proto.getDependencyList());
    List<Integer> exported = List.copyOf(proto.getPublicDependencyList());
    proto.clearDependency().clearPublicDependency();
    List<FileDescriptor> found = new ArrayList<>();
    // An import that no reference stands behind is left out.
    for (int index = 0; index < imports.size(); index++) {
      String path = imports.get(index);
      Optional<FileDescriptor> imported =
          Optional.ofNullable(linked.get(path)).or(() -> ProtoBuiltIns.linked(path));
      if (imported.isPresent()) {
        if (exported.contains(index)) {
          proto.addPublicDependency(found.size());
        }
        proto.addDependency(path);
        found.add(imported.get());
      }
    }
    try {
      return FileDescriptor.buildFrom(proto.build(), found.toArray(FileDescriptor[]::new));
    } catch (DescriptorValidationException e) {
      throw new IllegalArgumentException(e.getMessage(), e);
    }
  }
}
