package dev.embeddedbroker.search.internal.trace;

import dev.embeddedbroker.internal.shared.text.Words;
import java.util.List;
import java.util.regex.Pattern;

/** Tells the user's own code from that of libraries. */
public final class Frames {
  private static final Pattern LIBRARY =
      Pattern.compile(
          "(java|jdk|sun|kotlin|kotlinx|scala|groovy|reactor|akka|okhttp3|okio"
              + "|com\\.(sun|zaxxer|mysql)|io\\.(netty|smallrye|vertx|quarkus|micronaut|confluent)"
              + "|org\\.(assertj|junit|opentest4j|hamcrest|awaitility|mockito|testng|apache"
              + "|springframework|hibernate|h2|postgresql))\\..*"
              + "|dev\\.embeddedbroker\\.((.*\\.)?(internal|kit)\\..*|[A-Z]\\w*)"
              // A class that is made at run time has no source to look at.
              + "|.*\\$\\$(Lambda|SpringCGLIB).*");

  private Frames() {}

  /** Without the names of their loaders and modules, as an exception prints them. */
  public static List<StackTraceElement> usersOf(List<StackTraceElement> stack) {
    return stack.stream()
        .filter(Frames::isUsers)
        .map(
            at ->
                new StackTraceElement(
                    at.getClassName(), at.getMethodName(), at.getFileName(), at.getLineNumber()))
        .toList();
  }

  public static boolean isUsers(StackTraceElement frame) {
    // Lambdas and proxies have generated classes, whose frames lead to no source.
    boolean generated = frame.getClassName().contains("$$") && frame.getLineNumber() < 0;
    return !generated && !LIBRARY.matcher(frame.getClassName()).matches();
  }

  /** As in a stack trace, without the name of the class loader. */
  public static String describe(StackTraceElement frame) {
    return "at "
        + Words.line(
            new StackTraceElement(
                    frame.getClassName(),
                    frame.getMethodName(),
                    frame.getFileName(),
                    frame.getLineNumber())
                .toString());
  }
}
