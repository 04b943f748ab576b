package dev.embeddedbroker.registry.internal;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Answers a request about {@code /config} or {@code /mode}. */
record SettingsApi(Store store, RestCall call) {
  Object answer() {
    String subject = call.path().size() > 1 ? RestCall.withoutContext(call.path().get(1)) : "";
    return switch (call.shape()) {
      case "GET config", "GET config _" -> {
        if (!call.has("defaultToGlobal") && !store.config.isSet(subject)) {
          throw notConfigured(40408, subject, "compatibility");
        }
        yield store.config.inForce(subject).json();
      }
      case "PUT config", "PUT config _" -> {
        Config old = store.config.isSet(subject) ? store.config.inForce(subject) : Config.DEFAULT;
        Config next = old.updated(call.body());
        store.requireWritable(subject);
        store.config.set(subject, next);
        yield next.fields();
      }
      case "DELETE config", "DELETE config _" -> {
        store.requireWritable(subject);
        yield take(store.config, subject).json();
      }
      case "GET mode", "GET mode _" -> {
        if (!call.has("defaultToGlobal") && !store.mode.isSet(subject)) {
          throw notConfigured(40409, subject, "mode");
        }
        yield Map.of("mode", store.mode.inForce(subject).name());
      }
      case "PUT mode", "PUT mode _" -> putMode(subject);
      case "DELETE mode", "DELETE mode _" -> Map.of("mode", take(store.mode, subject).name());
      default ->
          throw new ApiError(
              404,
              "This registry does not serve "
                  + call.method()
                  + " /"
                  + String.join("/", call.path()));
    };
  }

  private Object putMode(String subject) {
    Store.Mode mode =
        Stream.of(Store.Mode.values())
            .filter(each -> each.name().equalsIgnoreCase(call.body().path("mode").asText()))
            .findFirst()
            .orElseThrow(
                () ->
                    new ApiError(
                        42204, "Invalid mode. Use one of " + List.of(Store.Mode.values())));
    if (mode == Store.Mode.IMPORT && store.mode.inForce(subject) != mode && !call.has("force")) {
      List<Version> existing =
          (subject.isEmpty() ? store.versions.all(true) : store.versions.of(subject, true))
              .toList();
      if (existing.stream().anyMatch(each -> !each.deleted())) {
        throw ApiError.notPermitted("Cannot import since found existing subjects");
      }
      existing.forEach(store::remove);
    }
    store.mode.set(subject, mode);
    return Map.of("mode", mode.name());
  }

  private static <T> T take(Setting<T> setting, String subject) {
    if (!setting.isSet(subject)) {
      throw ApiError.noSubject(subject);
    }
    T old = setting.inForce(subject);
    setting.clear(subject);
    return old;
  }

  private static ApiError notConfigured(int code, String subject, String what) {
    return new ApiError(
        code, "Subject '" + subject + "' does not have subject-level " + what + " configured");
  }
}
