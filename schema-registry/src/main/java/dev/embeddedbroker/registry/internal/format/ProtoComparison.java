package dev.embeddedbroker.registry.internal.format;

import com.squareup.wire.schema.Field;
import com.squareup.wire.schema.internal.parser.EnumElement;
import com.squareup.wire.schema.internal.parser.FieldElement;
import com.squareup.wire.schema.internal.parser.MessageElement;
import com.squareup.wire.schema.internal.parser.OneOfElement;
import com.squareup.wire.schema.internal.parser.ProtoFileElement;
import com.squareup.wire.schema.internal.parser.TypeElement;
import dev.embeddedbroker.registry.internal.format.ProtoNames.Named;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Judges a change of a Protobuf file as Confluent's registry does, which takes some that the
 * language guide calls unsafe. Each problem begins with Confluent's name for it.
 */
final class ProtoComparison {
  private final ProtoNames reader;
  private final ProtoNames writer;
  private final List<String> problems = new ArrayList<>();
  private final Set<Scopes> compared = new HashSet<>();

  /** The full names of two packages or messages. */
  private record Scopes(String read, String written) {
    Scopes enter(String name) {
      return new Scopes(ProtoNames.join(read, name), ProtoNames.join(written, name));
    }
  }

  ProtoComparison(ProtoNames reader, ProtoNames writer) {
    this.reader = reader;
    this.writer = writer;
  }

  List<String> problems(ProtoFileElement read, ProtoFileElement written) {
    Scopes packages = new Scopes(ProtoNames.scope(read), ProtoNames.scope(written));
    if (packages.read.equals(packages.written)) {
      types(read.getTypes(), written.getTypes(), packages);
    } else {
      add(
          "PACKAGE_CHANGED",
          "the file",
          change('"' + packages.read + '"', '"' + packages.written + '"'));
    }
    return problems;
  }

  private void types(List<TypeElement> read, List<TypeElement> written, Scopes scopes) {
    Map<String, TypeElement> byName = new HashMap<>();
    read.forEach(each -> byName.put(each.getName(), each));
    for (TypeElement each : written) {
      if (each instanceof MessageElement old) {
        Scopes inner = scopes.enter(old.getName());
        if (byName.get(old.getName()) instanceof MessageElement now) {
          message(now, old, inner);
        } else if (!ProtoNames.isMapEntry(old)) {
          add("MESSAGE_REMOVED", inner.written, "records may name it");
        }
      }
    }
  }

  private void message(MessageElement read, MessageElement written, Scopes scopes) {
    if (!compared.add(scopes)) {
      return;
    }
    Map<Integer, FieldElement> oldFields = byTag(written.getFields());
    Map<Integer, FieldElement> inOldOneOfs = new HashMap<>();
    Map<String, OneOfElement> oldOneOfs = new HashMap<>();
    for (OneOfElement each : written.getOneOfs()) {
      inOldOneOfs.putAll(byTag(each.getFields()));
      oldOneOfs.put(each.getName(), each);
    }
    for (OneOfElement oneOf : read.getOneOfs()) {
      Map<Integer, FieldElement> members = byTag(oneOf.getFields());
      String place = scopes.enter(oneOf.getName()).read;
      int before = oldFields.size();
      members.keySet().forEach(oldFields::remove);
      int moved = before - oldFields.size();
      if (moved > 1
          || (moved == 1 && members.keySet().stream().anyMatch(inOldOneOfs::containsKey))) {
        add(
            moved > 1 ? "MULTIPLE_FIELDS_MOVED_TO_ONEOF" : "FIELD_MOVED_TO_EXISTING_ONEOF",
            place,
            "it holds fields that could be set together");
      }
      OneOfElement old = oldOneOfs.get(oneOf.getName());
      for (FieldElement each : old == null ? List.<FieldElement>of() : old.getFields()) {
        FieldElement now = members.get(each.getTag());
        if (now == null) {
          add("ONEOF_FIELD_REMOVED", place, "it had " + each.getName());
        } else {
          field(now, each, scopes);
        }
      }
    }
    for (FieldElement each : byTag(read.getFields()).values()) {
      FieldElement old = oldFields.remove(each.getTag());
      if (old != null) {
        field(each, old, scopes);
      } else if (each.getLabel() == Field.Label.REQUIRED) {
        add("REQUIRED_FIELD_ADDED", scopes.enter(each.getName()).read, "it is not written");
      }
    }
    for (FieldElement each : oldFields.values()) {
      if (each.getLabel() == Field.Label.REQUIRED) {
        add("REQUIRED_FIELD_REMOVED", scopes.enter(each.getName()).written, "it was required");
      }
    }
    types(read.getNestedTypes(), written.getNestedTypes(), scopes);
  }

  private void field(FieldElement read, FieldElement written, Scopes scopes) {
    String place = scopes.enter(read.getName()).read;
    String encoding = encoding(read.getType(), reader, scopes.read);
    // A field of proto3 that has no label may gain any.
    if (fieldTypes(read.getType(), written.getType(), scopes, place)
        && !encoding.matches("bytes|map|message")
        && read.getLabel() != null
        && written.getLabel() != null
        && read.getLabel() != written.getLabel()) {
      add("FIELD_NUMERIC_LABEL_CHANGED", place, change(read.getLabel(), written.getLabel()));
    }
  }

  /** Returns whether the two are encoded alike. */
  private boolean fieldTypes(String read, String written, Scopes scopes, String place) {
    String now = encoding(read, reader, scopes.read);
    String old = encoding(written, writer, scopes.written);
    if (!now.equals(old)) {
      boolean scalars = !now.matches("map|message") && !old.matches("map|message");
      add(
          scalars ? "FIELD_SCALAR_KIND_CHANGED" : "FIELD_KIND_CHANGED",
          place,
          change(read, written));
    } else if (now.equals("map")) {
      for (int part = 0; part < 2; part++) {
        fieldTypes(
            reader.map(read, scopes.read).get(part),
            writer.map(written, scopes.written).get(part),
            scopes,
            place);
      }
    } else if (now.equals("message")) {
      messageTypes(read, written, scopes, place);
    }
    return now.equals(old);
  }

  private void messageTypes(String read, String written, Scopes scopes, String place) {
    Optional<Named<TypeElement>> now = reader.type(read, scopes.read);
    Optional<Named<TypeElement>> old = writer.type(written, scopes.written);
    boolean known = now.isPresent() && old.isPresent();
    if (known
        ? !now.get().withoutPackage().equals(old.get().withoutPackage())
        : !read.equals(written)) {
      add("FIELD_NAMED_TYPE_CHANGED", place, change(read, written));
    } else if (known) {
      message(
          (MessageElement) now.get().element(),
          (MessageElement) old.get().element(),
          new Scopes(now.get().fullName(), old.get().fullName()));
    }
  }

  private static String encoding(String type, ProtoNames names, String scope) {
    return switch (type) {
      case "int32", "int64", "uint32", "uint64", "bool" -> "varint";
      case "sint32", "sint64" -> "zigzag";
      case "fixed32", "sfixed32" -> "fixed32";
      case "fixed64", "sfixed64" -> "fixed64";
      case "string", "bytes" -> "bytes";
      case "float", "double" -> type;
      default ->
          !names.map(type, scope).isEmpty()
              ? "map"
              : names
                      .type(type, scope)
                      .filter(each -> each.element() instanceof EnumElement)
                      .isPresent()
                  ? "varint"
                  : "message";
    };
  }

  private static Map<Integer, FieldElement> byTag(List<FieldElement> fields) {
    Map<Integer, FieldElement> byTag = new LinkedHashMap<>();
    fields.forEach(each -> byTag.put(each.getTag(), each));
    return byTag;
  }

  private static String change(Object read, Object written) {
    return "it was " + written + ", and is " + read;
  }

  private void add(String name, String place, String why) {
    problems.add(name + " at " + place + ": " + why);
  }
}
