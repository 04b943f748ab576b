package dev.embeddedbroker.registry.internal.format;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import org.apache.avro.Schema;
import org.apache.avro.SchemaCompatibility;

/**
 * Avro's library compares the fields even of records whose names differ, as it tries a union's
 * branches in order. If a field's aliases fit several there, it throws, and Confluent's registry
 * refuses the schema.
 */
final class AvroAliases {
  private final Map<Schema, Set<Schema>> seen = new IdentityHashMap<>();
  private final Deque<Pair> left = new ArrayDeque<>();
  private final BiPredicate<Schema, Schema> reads;

  private record Pair(Schema reader, Schema writer) {}

  private AvroAliases(BiPredicate<Schema, Schema> reads) {
    this.reads = reads;
  }

  /** The writer's fields that have this one's name or one of its aliases. */
  static List<Schema.Field> fieldsFor(Schema.Field read, Schema writer) {
    List<Schema.Field> written = new ArrayList<>();
    read.aliases().forEach(alias -> written.add(writer.getField(alias)));
    written.add(writer.getField(read.name()));
    written.removeIf(each -> each == null);
    return written;
  }

  /** Says which field the library would throw on. */
  static Optional<String> clash(Schema reader, Schema writer, BiPredicate<Schema, Schema> reads) {
    return hasAliases(reader) ? new AvroAliases(reads).find(reader, writer) : Optional.empty();
  }

  // The search costs the square of a union's size, and few schemas need it.
  private static boolean hasAliases(Schema root) {
    Set<Schema> seen = identitySet();
    Deque<Schema> left = new ArrayDeque<>(List.of(root));
    while (!left.isEmpty()) {
      Schema type = left.remove();
      switch (seen.add(type) ? type.getType() : Schema.Type.NULL) {
        case ARRAY -> left.add(type.getElementType());
        case MAP -> left.add(type.getValueType());
        case UNION -> left.addAll(type.getTypes());
        case RECORD -> {
          if (type.getFields().stream().anyMatch(field -> !field.aliases().isEmpty())) {
            return true;
          }
          type.getFields().forEach(field -> left.add(field.schema()));
        }
        default -> {}
      }
    }
    return false;
  }

  private Optional<String> find(Schema wholeReader, Schema wholeWriter) {
    add(wholeReader, wholeWriter);
    while (!left.isEmpty()) {
      Pair pair = left.remove();
      Schema reader = pair.reader;
      Schema writer = pair.writer;
      if (writer.isUnion()) {
        writer.getTypes().forEach(branch -> add(reader, branch));
      } else if (reader.isUnion()) {
        addBranches(reader, writer);
      } else if (reader.getType() == Schema.Type.ARRAY) {
        add(reader.getElementType(), writer.getElementType());
      } else if (reader.getType() == Schema.Type.MAP) {
        add(reader.getValueType(), writer.getValueType());
      } else {
        for (Schema.Field read : reader.getFields()) {
          List<Schema.Field> written = fieldsFor(read, writer);
          if (written.size() > 1) {
            return Optional.of(
                "the name and aliases of %s.%s fit several fields of %s"
                    .formatted(reader.getFullName(), read.name(), writer.getFullName()));
          }
          written.forEach(each -> add(read.schema(), each.schema()));
        }
      }
    }
    return Optional.empty();
  }

  private void addBranches(Schema union, Schema writer) {
    for (Schema branch : union.getTypes()) {
      add(branch, writer);
      if (branch.getType() == Schema.Type.RECORD
          && writer.getType() == Schema.Type.RECORD
          && SchemaCompatibility.schemaNameEquals(branch, writer)
          && reads.test(branch, writer)) {
        return;
      }
    }
  }

  private void add(Schema reader, Schema writer) {
    boolean mayMeetFields =
        holdsOthers(reader)
            && holdsOthers(writer)
            && (reader.getType() == writer.getType() || reader.isUnion() || writer.isUnion());
    if (mayMeetFields && seen.computeIfAbsent(reader, absent -> identitySet()).add(writer)) {
      left.add(new Pair(reader, writer));
    }
  }

  private static boolean holdsOthers(Schema type) {
    return switch (type.getType()) {
      case ARRAY, MAP, UNION, RECORD -> true;
      default -> false;
    };
  }

  private static Set<Schema> identitySet() {
    return Collections.newSetFromMap(new IdentityHashMap<>());
  }
}
