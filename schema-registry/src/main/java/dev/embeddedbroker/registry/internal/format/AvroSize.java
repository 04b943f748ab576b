package dev.embeddedbroker.registry.internal.format;

import com.fasterxml.jackson.databind.node.ContainerNode;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.avro.Schema;
import org.apache.avro.util.internal.Accessor;

/**
 * How large a schema is with each type written out wherever it is used. That can double with each
 * level, and Avro's library does such work without a limit. An instance makes one count.
 */
final class AvroSize {
  private final Map<Schema, Long> counted = new IdentityHashMap<>();

  long ofType(Schema type) {
    return count(type, field -> true);
  }

  /** At most how many values the largest default stands for. */
  long ofDefaults(Schema type) {
    AvroSize all = new AvroSize();
    all.ofType(type);
    return all.counted.keySet().stream()
        .mapToLong(each -> count(each, AvroSize::defaultsToARecord))
        .max()
        .orElse(0);
  }

  private static boolean defaultsToARecord(Schema.Field field) {
    return Accessor.defaultValue(field) instanceof ContainerNode<?> value
        && (value.isObject()
            ? field.schema().getType() != Schema.Type.MAP || !value.isEmpty()
            : !value.isEmpty());
  }

  private long count(Schema type, Predicate<Schema.Field> follows) {
    Long earlier = counted.putIfAbsent(type, 1L);
    if (earlier != null) {
      return earlier;
    }
    List<Schema> inner =
        switch (type.getType()) {
          case RECORD ->
              type.getFields().stream().filter(follows).map(Schema.Field::schema).toList();
          case UNION -> type.getTypes();
          case ARRAY -> List.of(type.getElementType());
          case MAP -> List.of(type.getValueType());
          default -> List.of();
        };
    long count = 1;
    for (Schema each : inner) {
      count = Math.min(count + count(each, follows), Integer.MAX_VALUE);
    }
    counted.put(type, count);
    return count;
  }
}
