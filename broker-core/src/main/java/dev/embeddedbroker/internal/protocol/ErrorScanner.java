package dev.embeddedbroker.internal.protocol;

import dev.embeddedbroker.ErrorCode;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.common.protocol.Message;

/**
 * Finds the error codes at any depth of any response. It reads the generated classes' fields, so a
 * new API needs no code here.
 */
public final class ErrorScanner {
  private static final Map<Class<?>, Shape> SHAPES = new ConcurrentHashMap<>();

  private ErrorScanner() {}

  /** An immutable set, without NONE. */
  public static Set<ErrorCode> errorsIn(Message response) {
    Set<ErrorCode> found = new LinkedHashSet<>();
    try {
      scan(response, found);
    } catch (IllegalAccessException e) {
      throw new IllegalStateException("Cannot read " + response.getClass(), e);
    }
    return found.isEmpty() ? Set.of() : Collections.unmodifiableSet(found);
  }

  private static void scan(Message message, Set<ErrorCode> found) throws IllegalAccessException {
    Shape shape = SHAPES.computeIfAbsent(message.getClass(), ErrorScanner::shapeOf);
    for (Field field : shape.codes) {
      short code = field.getShort(message);
      if (code != 0) {
        found.add(ErrorCode.of(code));
      }
    }
    for (Field field : shape.children) {
      Object child = field.get(message);
      if (child instanceof Message nested) {
        scan(nested, found);
      } else if (child instanceof Collection<?> elements) {
        for (Object element : elements) {
          if (!(element instanceof Message nested)) {
            break;
          }
          scan(nested, found);
        }
      }
    }
  }

  private static Shape shapeOf(Class<?> type) {
    Shape shape = new Shape(new ArrayList<>(), new ArrayList<>());
    for (Field field : type.getDeclaredFields()) {
      String name = field.getName();
      Class<?> held = field.getType();
      if (Modifier.isStatic(field.getModifiers()) || name.startsWith("_")) {
        continue;
      }
      if (held == short.class && (name.equals("errorCode") || name.endsWith("ErrorCode"))) {
        field.setAccessible(true);
        shape.codes.add(field);
      } else if (Message.class.isAssignableFrom(held) || Collection.class.isAssignableFrom(held)) {
        field.setAccessible(true);
        shape.children.add(field);
      }
    }
    return shape;
  }

  private record Shape(List<Field> codes, List<Field> children) {}
}
