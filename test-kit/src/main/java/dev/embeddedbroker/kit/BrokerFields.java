package dev.embeddedbroker.kit;

import dev.embeddedbroker.Broker;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;

/** Fills the fields of a test whose framework has no parameters for it. */
final class BrokerFields {
  private BrokerFields() {}

  static void set(Object test, TestBroker kafka) {
    for (Class<?> type = test.getClass(); type != null; type = type.getSuperclass()) {
      for (Field field : type.getDeclaredFields()) {
        boolean ours = field.getType() == Broker.class || field.getType() == TestBroker.class;
        if (ours && (field.getModifiers() & (Modifier.FINAL | Modifier.STATIC)) == 0) {
          try {
            field.setAccessible(true);
            field.set(test, field.getType() == Broker.class ? kafka.broker() : kafka);
          } catch (IllegalAccessException e) {
            throw new SetupException("Field " + field + " cannot be set", e);
          }
        }
      }
    }
  }
}
