package dev.embeddedbroker.registry.internal;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Answers a request about {@code /config} or {@code /mode}. */
record SettingsApi(Subjects subjects, RestCall call) {
  Object answer() {
    String subject = call.path().size() > 1 ? call.path().get(1) : "";
    return switch (call.shape()) {
      case "GET config", "GET config _" -> config(subject, call.has("defaultToGlobal"));
      case "PUT config", "PUT config _" -> putConfig(subject);
      case "DELETE config", "DELETE config _" -> {
        Object old = config(subject, false);
        subjects.level.clear(subject);
        subjects.normalises.clear(subject);
        yield old;
      }
      case "GET mode", "GET mode _" -> mode(subject, call.has("defaultToGlobal"));
      case "PUT mode", "PUT mode _" -> putMode(subject);
      case "DELETE mode _" -> {
        Object old = mode(subject, false);
        subjects.mode.clear(subject);
        yield old;
      }
      default ->
          throw new ApiError(
              404,
              "This registry does not serve "
                  + call.method()
                  + " /"
                  + String.join("/", call.path()));
    };
  }

  private Object config(String subject, boolean orGlobal) {
    if (!orGlobal && !subjects.level.isSet(subject) && !subjects.normalises.isSet(subject)) {
      throw new ApiError(
          40408, "Subject '" + subject + "' does not have subject-level compatibility configured");
    }
    String level = subjects.level.inForce(subject).name();
    return subjects.normalises.inForce(subject)
        ? Map.of("compatibilityLevel", level, "normalize", true)
        : Map.of("compatibilityLevel", level);
  }

  private Object putConfig(String subject) {
    subjects.requireWritable(subject);
    JsonNode body = call.body();
    body.forEachEntry(
        (name, value) -> {
          if (!value.isNull() && !List.of("compatibility", "normalize").contains(name)) {
            throw new ApiError(
                422, "This registry has the configs compatibility and normalize, but not " + name);
          }
        });
    if (body.hasNonNull("compatibility") || !body.hasNonNull("normalize")) {
      subjects.level.set(subject, named(Level.values(), "compatibility", 42203));
    }
    if (body.hasNonNull("normalize")) {
      subjects.normalises.set(subject, body.get("normalize").asBoolean());
    }
    return body;
  }

  private Object mode(String subject, boolean orGlobal) {
    if (!orGlobal && !subjects.mode.isSet(subject)) {
      throw new ApiError(
          40409, "Subject '" + subject + "' does not have subject-level mode configured");
    }
    return Map.of("mode", subjects.mode.inForce(subject).name());
  }

  private Object putMode(String subject) {
    Subjects.Mode mode = named(Subjects.Mode.values(), "mode", 42204);
    if (mode == Subjects.Mode.IMPORT
        && subjects.mode.inForce(subject) != mode
        && !call.has("force")
        && subjects
            .all(false)
            .anyMatch(each -> subject.isEmpty() || each.subject().equals(subject))) {
      throw ApiError.notPermitted("Cannot import since found existing subjects");
    }
    subjects.mode.set(subject, mode);
    return mode(subject, false);
  }

  private <T extends Enum<T>> T named(T[] all, String field, int error) {
    return Stream.of(all)
        .filter(each -> each.name().equalsIgnoreCase(call.body().path(field).asText()))
        .findFirst()
        .orElseThrow(
            () -> new ApiError(error, "Invalid " + field + ". Valid values are " + List.of(all)));
  }
}
