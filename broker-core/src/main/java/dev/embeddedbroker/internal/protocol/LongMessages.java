package dev.embeddedbroker.internal.protocol;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.Collection;
import org.apache.kafka.common.protocol.Message;

/** Shortens the error messages that quote too much of a client's long names to fit on the wire. */
public final class LongMessages {
  // A character takes up to three of the 32,767 bytes that a string may have.
  private static final int MAX_CHARS = 10_000;

  private LongMessages() {}

  public static String clip(String message) {
    return message.length() <= MAX_CHARS ? message : message.substring(0, MAX_CHARS) + "...";
  }

  /** Clips the messages at any depth of a response. */
  public static void clipAllIn(Object part) {
    if (part instanceof Collection<?> elements) {
      elements.forEach(LongMessages::clipAllIn);
    } else if (part instanceof Message) {
      for (Field field : part.getClass().getDeclaredFields()) {
        if (!Modifier.isStatic(field.getModifiers())) {
          clipField(part, field);
        }
      }
    }
  }

  private static void clipField(Object owner, Field field) {
    try {
      field.setAccessible(true);
      Object value = field.get(owner);
      String name = field.getName();
      if (value instanceof String text && (name.endsWith("Message") || name.endsWith("Detail"))) {
        field.set(owner, clip(text));
      } else if (value != null) {
        clipAllIn(value);
      }
    } catch (IllegalAccessException e) {
      throw new IllegalStateException("Cannot read " + owner.getClass(), e);
    }
  }
}
