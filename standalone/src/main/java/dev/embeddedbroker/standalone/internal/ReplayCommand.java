package dev.embeddedbroker.standalone.internal;

import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.Collectors;

/** The command that replays a finding, for a POSIX shell. */
final class ReplayCommand {
  private ReplayCommand() {}

  static String of(List<String> arguments, String schedule, OptionalInt runs) {
    List<String> words =
        new ArrayList<>(
            List.of(
                "java",
                "-jar",
                System.getProperty("java.class.path"),
                arguments.get(0),
                "--replay",
                schedule));
    runs.ifPresent(count -> words.addAll(List.of("--runs", Integer.toString(count))));
    int end = arguments.contains("--") ? arguments.indexOf("--") : arguments.size();
    for (int index = 1; index < end; index++) {
      String word = arguments.get(index);
      if (word.matches("(?s)--(replay|runs|seconds|control-token)(=.*)?")) {
        index += word.contains("=") ? 0 : 1;
      } else {
        // It ends up in the logs of a build.
        words.add(
            word.replaceFirst(
                "(?is)^((?:--config=)?[\\w.-]*(?:password|secret|jaas\\.config|\\.key)=).*",
                "$1..."));
      }
    }
    words.addAll(arguments.subList(end, arguments.size()));
    return words.stream()
        .map(word -> word.matches("[\\w./:=,+-]+") ? word : "'" + word.replace("'", "'\\''") + "'")
        .collect(Collectors.joining(" "));
  }
}
