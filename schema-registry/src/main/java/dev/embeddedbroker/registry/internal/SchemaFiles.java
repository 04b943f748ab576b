package dev.embeddedbroker.registry.internal;

import dev.embeddedbroker.internal.text.TextFiles;
import dev.embeddedbroker.internal.text.Words;
import dev.embeddedbroker.registry.internal.format.AvroSchema;
import dev.embeddedbroker.registry.internal.format.Format;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** Registers a test's files, and those that they need. */
final class SchemaFiles {
  private static final Map<String, Format> BY_ENDING =
      Map.of("avsc", Format.AVRO, "proto", Format.PROTOBUF, "json", Format.JSON);
  private static final int MOST_BYTES = 4 << 20;

  private final Subjects subjects;
  private final Map<String, Subjects.Version> avroTypes = new HashMap<>();

  SchemaFiles(Subjects subjects) {
    this.subjects = subjects;
  }

  Runnable checkpoint() {
    Map<String, Subjects.Version> saved = Map.copyOf(avroTypes);
    return () -> {
      avroTypes.clear();
      avroTypes.putAll(saved);
    };
  }

  Subjects.Version register(String subject, Path file, List<Path> neededBy) {
    try {
      Format format =
          BY_ENDING.get(
              String.valueOf(file.getFileName())
                  .replaceFirst(".*\\.", "")
                  .toLowerCase(Locale.ROOT));
      if (format == null) {
        throw new IllegalArgumentException("its name must end in .avsc, .proto or .json");
      }
      if (neededBy.contains(file.normalize())) {
        throw new IllegalArgumentException("it needs itself, by way of " + neededBy);
      }
      if (Files.size(file) > MOST_BYTES) {
        throw new IllegalArgumentException("a schema may have at most 4 MB");
      }
      String text = TextFiles.read(file);
      List<Path> chain = Stream.concat(neededBy.stream(), Stream.of(file.normalize())).toList();
      List<Draft.Reference> references = new ArrayList<>();
      for (String name : format.needs(text, avroTypes.keySet())) {
        Subjects.Version target =
            format == Format.AVRO
                ? Objects.requireNonNull(avroTypes.get(name))
                : register(name, locate(name, file), chain);
        references.add(new Draft.Reference(name, target.subject(), target.number()));
      }
      Subjects.Version version =
          subjects.register(
              subject, subjects.parse(subject, new Draft(format, text, references), false), 0, 0);
      if (version.schema().parsed() instanceof AvroSchema avro) {
        avro.typeNames().stream()
            .filter(name -> references.stream().noneMatch(each -> each.name().equals(name)))
            .forEach(name -> avroTypes.put(name, version));
      }
      return version;
    } catch (IOException | ApiError | IllegalArgumentException e) {
      throw new IllegalArgumentException("Cannot register " + file + ": " + Words.cause(e), e);
    }
  }

  // An import is named from the root of its tree, which is some folder above.
  private static Path locate(String name, Path from) {
    return Stream.iterate(from.toAbsolutePath().getParent(), Objects::nonNull, Path::getParent)
        .map(folder -> folder.resolve(name))
        .filter(Files::isRegularFile)
        .findFirst()
        .orElse(from.resolveSibling(name));
  }
}
