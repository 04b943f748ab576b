package dev.embeddedbroker.junit.internal.spring.work;

/** Tells an application's classes from a library's: their packages begin as its test's does. */
public final class OwnCode {
  private final String root;

  public OwnCode(Class<?> testClass) {
    root = testClass.getPackageName().replaceFirst("^([^.]+\\.[^.]+)\\..*", "$1");
  }

  public boolean has(Class<?> type) {
    return type.getPackageName().equals(root) || type.getPackageName().startsWith(root + ".");
  }
}
