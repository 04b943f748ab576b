package dev.embeddedbroker.search.internal.trace;

import dev.embeddedbroker.internal.shared.text.Words;
import java.util.regex.Pattern;

/** Tells the user's own code from that of libraries. */
public final class Frames {
  private static final Pattern LIBRARY =
      Pattern.compile(
          "(java|jdk|sun|com\\.sun|kotlin|scala|groovy|reactor|io\\.netty|org\\.(assertj|junit|opentest4j"
              + "|hamcrest|awaitility|mockito|testng|apache|springframework|hibernate))\\..*"
              + "|dev\\.embeddedbroker\\.((.*\\.)?(internal|kit)\\..*|[A-Z]\\w*)");

  private Frames() {}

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
