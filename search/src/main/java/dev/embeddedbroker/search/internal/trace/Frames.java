package dev.embeddedbroker.search.internal.trace;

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
    return !LIBRARY.matcher(frame.getClassName()).matches();
  }
}
