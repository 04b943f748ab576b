package dev.embeddedbroker.cli;

import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

/** The entry point of the stand-alone jar. */
public final class Main {
  private Main() {}

  public static void main(String[] args) {
    System.getProperties().putIfAbsent("org.slf4j.simpleLogger.defaultLogLevel", "error");
    System.exit(
        new CommandLine(new Serve())
            .setParameterExceptionHandler(
                (e, given) ->
                    complain(e.getMessage() + " (see --help)", CommandLine.ExitCode.USAGE))
            .setExecutionExceptionHandler(
                (e, command, parsed) -> {
                  if (e instanceof IllegalArgumentException) {
                    return complain(e.getMessage(), CommandLine.ExitCode.USAGE);
                  }
                  if (e instanceof UncheckedIOException) {
                    return complain(e.getMessage(), CommandLine.ExitCode.SOFTWARE);
                  }
                  throw e;
                })
            .execute(args));
  }

  private static int complain(@Nullable String message, int exitCode) {
    System.err.println(
        "embedded-broker: " + String.valueOf(message).replaceAll("\\s*\\R\\s*", " "));
    return exitCode;
  }
}
