package dev.embeddedbroker.standalone.internal;

import java.io.UncheckedIOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

/** The entry point of the stand-alone jar. */
public final class Main {
  private Main() {}

  public static void main(String[] args) {
    System.getProperties().putIfAbsent("org.slf4j.simpleLogger.defaultLogLevel", "error");
    System.getProperties().putIfAbsent("org.slf4j.simpleLogger.log.dev.embeddedbroker", "warn");
    System.getProperties().putIfAbsent("org.slf4j.simpleLogger.showThreadName", "false");
    System.exit(
        new CommandLine(new Serve())
            .setExpandAtFiles(!List.of(args).contains("--"))
            .setParameterExceptionHandler(
                (e, given) ->
                    // An argument that has strayed from its flag may be a password.
                    complain(
                        (e instanceof CommandLine.UnmatchedArgumentException stray
                                ? describe(stray)
                                : e.getMessage())
                            + " (see --help)",
                        CommandLine.ExitCode.USAGE))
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

  private static String describe(CommandLine.UnmatchedArgumentException stray) {
    String first = stray.getUnmatched().get(0);
    return first.startsWith("-")
        ? "Unknown option: '" + first.split("=", 2)[0] + "'"
        : "An argument belongs to no option. Quote a value that has spaces";
  }

  private static int complain(@Nullable String message, int exitCode) {
    System.err.println(
        "embedded-broker: " + String.valueOf(message).replaceAll("\\s*\\R\\s*", " "));
    return exitCode;
  }
}
