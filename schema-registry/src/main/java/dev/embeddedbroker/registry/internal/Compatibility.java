package dev.embeddedbroker.registry.internal;

import dev.embeddedbroker.registry.internal.format.Format;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Checks a schema against earlier versions, as a config asks. */
record Compatibility(Config config, Schema next) {
  /** Takes the versions with the latest first, and stops at the first that does not fit. */
  List<String> problems(Supplier<Stream<Version>> earlier) {
    List<String> problems = new ArrayList<>();
    if (config.validatesFields()) {
      problems.addAll(reservedFields(earlier.get()));
    }
    Iterator<Version> versions =
        earlier.get().filter(this::isInGroup).limit(config.level().depth()).iterator();
    while (problems.isEmpty() && versions.hasNext()) {
      try {
        problems.addAll(against(versions.next()));
      } catch (IllegalArgumentException e) {
        throw ApiError.invalidSchema(Format.cause(e));
      } catch (StackOverflowError e) {
        throw ApiError.invalidSchema(
            "its references nest too deeply to be compared with an earlier version");
      }
    }
    return problems;
  }

  private boolean isInGroup(Version version) {
    return config
        .group()
        .map(
            name ->
                Objects.equals(next.draft.property(name), version.schema().draft.property(name)))
        .orElse(true);
  }

  private List<String> against(Version version) {
    Schema old = version.schema();
    if (old.draft.format() != next.draft.format()) {
      return List.of("Version " + version.number() + " is " + old.draft.format());
    }
    List<String> problems = new ArrayList<>();
    if (config.level().mustReadOld()) {
      next.parsed
          .problemsReading(old.parsed, config.policy())
          .forEach(why -> problems.add("It cannot read version " + version.number() + ": " + why));
    }
    if (config.level().mustBeReadByOld()) {
      old.parsed
          .problemsReading(next.parsed, config.policy())
          .forEach(why -> problems.add("Version " + version.number() + " cannot read it: " + why));
    }
    return problems;
  }

  private List<String> reservedFields(Stream<Version> earlier) {
    List<String> reserved = reserved(next).toList();
    return Stream.concat(
            earlier
                .limit(1)
                .flatMap(latest -> reserved(latest.schema()))
                .filter(name -> !reserved.contains(name))
                .map(name -> "The field " + name + " was reserved, and is not"),
            reserved.stream()
                .filter(next.parsed::hasTopLevelField)
                .map(name -> "The field " + name + " is reserved"))
        .toList();
  }

  private static Stream<String> reserved(Schema schema) {
    return Stream.ofNullable(schema.draft.property("confluent:reserved"))
        .flatMap(names -> Stream.of(names.split(",")))
        .map(String::strip)
        .filter(name -> !name.isEmpty());
  }
}
