package dev.embeddedbroker.kit.internal.report;

/**
 * What a test's report is filed under.
 *
 * @param method empty for a class as a whole
 * @param uniqueId tells the invocations of one method apart
 */
public record TestName(Class<?> testClass, String method, String uniqueId) {
  public TestName(Class<?> testClass, String method) {
    this(testClass, method, testClass.getName() + "#" + method);
  }

  @Override
  public String toString() {
    return testClass.getSimpleName() + (method.isEmpty() ? "" : "." + method);
  }
}
