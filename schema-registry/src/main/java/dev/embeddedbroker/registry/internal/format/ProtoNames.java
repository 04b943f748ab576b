package dev.embeddedbroker.registry.internal.format;

import com.squareup.wire.schema.internal.parser.ExtendElement;
import com.squareup.wire.schema.internal.parser.FieldElement;
import com.squareup.wire.schema.internal.parser.MessageElement;
import com.squareup.wire.schema.internal.parser.ProtoFileElement;
import com.squareup.wire.schema.internal.parser.TypeElement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The types and extensions of some Protobuf files, and the built-in ones. As in Confluent's
 * registry, a file may use any of them without importing it.
 */
final class ProtoNames {
  private static final Pattern MAP = Pattern.compile("map<\\s*(\\S+)\\s*,\\s*(\\S+)\\s*>");
  private static final Pattern SCALAR =
      Pattern.compile("double|float|bool|string|bytes|([us]?int|s?fixed)(32|64)");

  private final Map<String, Named<TypeElement>> types = new HashMap<>();
  private final Map<String, Named<FieldElement>> extensions = new HashMap<>();

  record Named<T>(String fullName, T element, ProtoFileElement file) {
    String withoutPackage() {
      return fullName.substring(file.getPackageName() == null ? 0 : scope(file).length() + 1);
    }
  }

  /** A later file's definition wins. */
  ProtoNames(List<ProtoFileElement> files) {
    files.forEach(file -> add(file, scope(file), file.getTypes(), file.getExtendDeclarations()));
  }

  static String scope(ProtoFileElement file) {
    return Objects.toString(file.getPackageName(), "");
  }

  static String join(String scope, String name) {
    return scope.isEmpty() ? name : scope + "." + name;
  }

  static boolean isScalar(String type) {
    return SCALAR.matcher(type).matches();
  }

  static boolean isMapEntry(TypeElement type) {
    return type.getOptions().stream()
        .anyMatch(each -> each.getName().equals("map_entry") && each.getValue().equals("true"));
  }

  Optional<Named<TypeElement>> type(String name, String scope) {
    return isScalar(name) ? Optional.empty() : resolve(name, scope, names -> names.types);
  }

  /** With its leading dot. */
  String fullType(String name, String scope) {
    return isScalar(name)
        ? name
        : "."
            + type(name, scope)
                .orElseThrow(
                    () ->
                        new IllegalArgumentException(
                            "The type "
                                + name
                                + (scope.isEmpty() ? "" : ", in " + scope + ",")
                                + " is neither in the schema nor among its references"))
                .fullName();
  }

  Optional<Named<FieldElement>> extension(String name, String scope) {
    return resolve(name, scope, names -> names.extensions);
  }

  /** The key's and the value's type, or nothing if the type is not written as a map. */
  static List<String> writtenMap(String type) {
    Matcher map = MAP.matcher(type);
    return map.matches() ? List.of(map.group(1), map.group(2)) : List.of();
  }

  /** The same for a map's entry too, which is how a descriptor has it. */
  List<String> map(String type, String scope) {
    return type(type, scope)
        .map(Named::element)
        .filter(ProtoNames::isMapEntry)
        .filter(MessageElement.class::isInstance)
        .map(entry -> ((MessageElement) entry).getFields())
        .filter(fields -> fields.size() == 2)
        .map(fields -> fields.stream().map(FieldElement::getType).toList())
        .orElseGet(() -> writtenMap(type));
  }

  private <T> Optional<Named<T>> resolve(
      String name, String scope, Function<ProtoNames, Map<String, Named<T>>> table) {
    String outer = name.startsWith(".") ? "" : scope;
    while (true) {
      String full = join(outer, name.startsWith(".") ? name.substring(1) : name);
      Named<T> found = table.apply(this).get(full);
      if (found == null && (full.startsWith("google.") || full.startsWith("confluent."))) {
        found = table.apply(ProtoBuiltIns.NAMES).get(full);
      }
      if (found != null || outer.isEmpty()) {
        return Optional.ofNullable(found);
      }
      outer = outer.substring(0, Math.max(0, outer.lastIndexOf('.')));
    }
  }

  private void add(
      ProtoFileElement file, String scope, List<TypeElement> inner, List<ExtendElement> extended) {
    for (ExtendElement each : extended) {
      for (FieldElement field : each.getFields()) {
        String name = join(scope, field.getName());
        extensions.put(name, new Named<>(name, field, file));
      }
    }
    for (TypeElement type : inner) {
      String name = join(scope, type.getName());
      types.put(name, new Named<>(name, type, file));
      if (type instanceof MessageElement message) {
        add(file, name, message.getNestedTypes(), message.getExtendDeclarations());
      }
    }
  }
}
