package dev.embeddedbroker.registry.internal;

import java.util.ArrayList;
import java.util.List;

/** What a new version of a subject must be able to read, and be read by. */
enum Level {
  NONE,
  BACKWARD,
  BACKWARD_TRANSITIVE,
  FORWARD,
  FORWARD_TRANSITIVE,
  FULL,
  FULL_TRANSITIVE;

  /** Takes the subject's versions, the latest last. */
  List<String> problems(Subjects.Schema next, List<Subjects.Version> earlier) {
    List<String> problems = new ArrayList<>();
    int first =
        this == NONE
            ? earlier.size()
            : name().endsWith("TRANSITIVE") ? 0 : Math.max(0, earlier.size() - 1);
    for (Subjects.Version version : earlier.subList(first, earlier.size())) {
      Subjects.Schema old = version.schema();
      if (old.draft().format() != next.draft().format()) {
        problems.add("Version " + version.number() + " is " + old.draft().format());
        continue;
      }
      if (!name().startsWith("FORWARD")) {
        next.parsed()
            .problemsReading(old.parsed())
            .forEach(
                why -> problems.add("It cannot read version " + version.number() + ": " + why));
      }
      if (!name().startsWith("BACKWARD")) {
        old.parsed()
            .problemsReading(next.parsed())
            .forEach(
                why -> problems.add("Version " + version.number() + " cannot read it: " + why));
      }
    }
    return problems;
  }
}
