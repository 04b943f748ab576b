package dev.embeddedbroker.registry.internal.format;

import com.squareup.wire.Syntax;
import com.squareup.wire.schema.Field;
import com.squareup.wire.schema.internal.parser.EnumConstantElement;
import com.squareup.wire.schema.internal.parser.EnumElement;
import com.squareup.wire.schema.internal.parser.ExtendElement;
import com.squareup.wire.schema.internal.parser.ExtensionsElement;
import com.squareup.wire.schema.internal.parser.FieldElement;
import com.squareup.wire.schema.internal.parser.GroupElement;
import com.squareup.wire.schema.internal.parser.MessageElement;
import com.squareup.wire.schema.internal.parser.OneOfElement;
import com.squareup.wire.schema.internal.parser.OptionElement;
import com.squareup.wire.schema.internal.parser.OptionElement.Kind;
import com.squareup.wire.schema.internal.parser.ProtoFileElement;
import com.squareup.wire.schema.internal.parser.ReservedElement;
import com.squareup.wire.schema.internal.parser.RpcElement;
import com.squareup.wire.schema.internal.parser.ServiceElement;
import com.squareup.wire.schema.internal.parser.TypeElement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import kotlin.ranges.IntRange;
import org.jspecify.annotations.Nullable;

/**
 * Prints a Protobuf file in the layout of Confluent's registry. A schema's GUID is a hash of this
 * text. Messages keep their order, because records name them by it.
 *
 * @param scope the full name of the package or type that is being printed
 */
record ProtoPrinter(ProtoNames names, Style style, String scope) {
  private static final int LAST_TAG = (1 << 29) - 1;

  enum Style {
    AS_GIVEN,
    /** With full type names, and with all else in order. */
    NORMAL,
    WITHOUT_EXTENSIONS
  }

  static String print(ProtoFileElement file, ProtoNames names, Style style) {
    return new ProtoPrinter(names, style, ProtoNames.scope(file)).file(file);
  }

  private String file(ProtoFileElement file) {
    boolean saysSyntax =
        file.getSyntax() == Syntax.PROTO_3 || (file.getSyntax() != null && !normalises());
    return (saysSyntax ? "syntax = \"" + file.getSyntax() + "\";\n" : "")
        + (scope.isEmpty() ? "" : "package " + scope + ";\n")
        + paragraphs(
            imports("", file.getImports()) + imports("public ", file.getPublicImports()),
            options().lines(file.getOptions()),
            types(file.getTypes()),
            extended(file.getExtendDeclarations()),
            all(file.getServices().stream(), this::service));
  }

  private String imports(String kind, List<String> files) {
    return all(
        normalises() ? files.stream().distinct().sorted() : files.stream(),
        file -> "import " + kind + "\"" + file + "\";\n");
  }

  private String types(List<TypeElement> types) {
    return all(
        types.stream()
            .filter(each -> !normalises() || !ProtoNames.isMapEntry(each))
            .sorted(Comparator.comparing(each -> each instanceof EnumElement)),
        each -> {
          ProtoPrinter inner =
              new ProtoPrinter(names, style, ProtoNames.join(scope, each.getName()));
          return each instanceof MessageElement message
              ? inner.message(message)
              : inner.choice((EnumElement) each);
        });
  }

  private String message(MessageElement message) {
    List<OneOfElement> oneOfs =
        message.getOneOfs().stream()
            .filter(each -> !normalises() || !each.getFields().isEmpty())
            .toList();
    return block(
        "message " + message.getName(),
        reserved(message.getReserveds()),
        options().lines(message.getOptions()),
        fields(message.getFields()),
        all(
            ordered(
                oneOfs,
                Comparator.comparingInt(
                    each ->
                        each.getFields().stream().mapToInt(FieldElement::getTag).min().orElse(0))),
            this::oneOf),
        groups(message.getGroups()),
        extensions(message.getExtensions()),
        extended(message.getExtendDeclarations()),
        types(message.getNestedTypes()));
  }

  private String oneOf(OneOfElement oneOf) {
    return block(
        "oneof " + oneOf.getName(),
        options().lines(oneOf.getOptions()),
        fields(oneOf.getFields()),
        groups(oneOf.getGroups()));
  }

  private String groups(List<GroupElement> groups) {
    return all(
        ordered(groups, Comparator.comparingInt(GroupElement::getTag)),
        each ->
            block(
                label(each.getLabel()) + "group " + each.getName() + " = " + each.getTag(),
                fields(each.getFields())));
  }

  private String choice(EnumElement choice) {
    return block(
        "enum " + choice.getName(),
        reserved(choice.getReserveds())
            + options().lines(choice.getOptions())
            + all(
                ordered(
                    choice.getConstants(),
                    Comparator.comparingInt(EnumConstantElement::getTag)
                        .thenComparing(EnumConstantElement::getName)),
                each ->
                    each.getName()
                        + " = "
                        + each.getTag()
                        + options().brackets(each.getOptions())
                        + ";\n"));
  }

  private String service(ServiceElement service) {
    return block(
        "service " + service.getName(),
        options().lines(service.getOptions()),
        all(service.getRpcs().stream(), this::call));
  }

  private String call(RpcElement call) {
    String options = options().lines(call.getOptions());
    return "rpc "
        + call.getName()
        + (call.getRequestStreaming() ? " (stream " : " (")
        + type(call.getRequestType())
        + (call.getResponseStreaming() ? ") returns (stream " : ") returns (")
        + type(call.getResponseType())
        + (options.isEmpty() ? ");\n" : ") {\n" + options.indent(2) + "};\n");
  }

  private String extended(List<ExtendElement> extended) {
    if (!normalises()) {
      return all(
          style == Style.AS_GIVEN ? extended.stream() : Stream.empty(),
          each -> block("extend " + each.getName(), fields(each.getFields())));
    }
    Map<String, List<FieldElement>> byType = new LinkedHashMap<>();
    for (ExtendElement each : extended) {
      each.getFields()
          .forEach(
              field ->
                  byType
                      .computeIfAbsent(type(each.getName()), any -> new ArrayList<>())
                      .add(field));
    }
    return all(
        byType.entrySet().stream(),
        each -> block("extend " + each.getKey(), fields(each.getValue())));
  }

  private String fields(List<FieldElement> fields) {
    return all(ordered(fields, Comparator.comparingInt(FieldElement::getTag)), this::field);
  }

  private String field(FieldElement field) {
    List<OptionElement> options = new ArrayList<>(field.getOptions());
    if (field.getDefaultValue() != null) {
      Kind kind = field.getType().matches("string|bytes") ? Kind.STRING : Kind.NUMBER;
      options.add(new OptionElement("default", kind, field.getDefaultValue(), false));
    }
    if (field.getJsonName() != null) {
      options.add(new OptionElement("json_name", Kind.STRING, field.getJsonName(), false));
    }
    List<String> map =
        normalises() ? names.map(field.getType(), scope) : ProtoNames.writtenMap(field.getType());
    // Confluent's registry does not refuse a map whose value has an unknown type.
    String type =
        map.isEmpty()
            ? label(field.getLabel()) + type(field.getType())
            : "map<"
                + map.get(0)
                + ", "
                + (normalises() && names.type(map.get(1), scope).isPresent()
                    ? type(map.get(1))
                    : map.get(1))
                + ">";
    return type
        + " "
        + field.getName()
        + " = "
        + field.getTag()
        + options().brackets(options)
        + ";\n";
  }

  private String reserved(List<ReservedElement> statements) {
    return ranges(
        "reserved", statements.stream().map(each -> new Ranges(each.getValues(), "")).toList());
  }

  private String extensions(List<ExtensionsElement> statements) {
    return ranges(
        "extensions",
        statements.stream()
            .filter(any -> style != Style.WITHOUT_EXTENSIONS)
            .map(each -> new Ranges(each.getValues(), options().brackets(each.getOptions())))
            .toList());
  }

  /** Each value is a number, a range or a name. */
  private record Ranges(List<?> values, String options) {
    int start() {
      return values.get(0) instanceof IntRange range
          ? range.getFirst()
          : values.get(0) instanceof Integer number ? number : Integer.MAX_VALUE;
    }
  }

  private String ranges(String word, List<Ranges> statements) {
    return all(
        normalises()
            ? statements.stream()
                .flatMap(
                    each ->
                        each.values.stream().map(value -> new Ranges(List.of(value), each.options)))
                .sorted(
                    Comparator.comparingInt(Ranges::start)
                        .thenComparing(each -> each.values.get(0).toString()))
            : statements.stream(),
        each ->
            each.values.stream()
                .map(this::range)
                .collect(Collectors.joining(", ", word + " ", each.options + ";\n")));
  }

  private String range(Object value) {
    if (value instanceof IntRange range) {
      return normalises() && range.getFirst() == range.getLast()
          ? String.valueOf(range.getFirst())
          : range.getFirst() + " to " + (range.getLast() < LAST_TAG ? range.getLast() : "max");
    }
    return value instanceof String ? "\"" + value + "\"" : value.toString();
  }

  private String type(String name) {
    return normalises() ? names.fullType(name, scope) : name;
  }

  private boolean normalises() {
    return style == Style.NORMAL;
  }

  private ProtoOptions options() {
    return new ProtoOptions(names, style, scope);
  }

  private <T> Stream<T> ordered(List<T> parts, Comparator<T> order) {
    return normalises() ? parts.stream().sorted(order) : parts.stream();
  }

  private static String label(Field.@Nullable Label label) {
    return label == null ? "" : label.name().toLowerCase(Locale.ROOT) + " ";
  }

  private static <T> String all(Stream<T> parts, Function<T, String> print) {
    return parts.map(print).collect(Collectors.joining());
  }

  private static String block(String head, String... parts) {
    return head
        + " {"
        + paragraphs(Stream.of(parts).map(each -> each.indent(2)).toArray(String[]::new))
        + "}\n";
  }

  private static String paragraphs(String... parts) {
    return all(Stream.of(parts).filter(each -> !each.isEmpty()), each -> "\n" + each);
  }
}
