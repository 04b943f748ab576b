package dev.embeddedbroker.registry.internal;

import dev.embeddedbroker.internal.shared.text.Words;
import dev.embeddedbroker.registry.internal.format.AvroSchema;
import dev.embeddedbroker.registry.internal.format.Format;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Registers a test's files, and those that they need. */
final class SchemaFiles {
  private final Store store;
  private final Map<String, Version> avroTypes = new HashMap<>();

  SchemaFiles(Store store) {
    this.store = store;
  }

  Runnable checkpoint() {
    Map<String, Version> saved = Map.copyOf(avroTypes);
    return () -> {
      avroTypes.clear();
      avroTypes.putAll(saved);
    };
  }

  Version register(String subject, Path file) {
    return new Walk().register(RestCall.withoutContext(subject), file);
  }

  /** One call, in which a file that several others need is read once. */
  private final class Walk {
    private static final int MOST_LEVELS = 100;

    private final Set<Path> underWay = new LinkedHashSet<>();
    private final Map<Map.Entry<String, Path>, Version> done = new HashMap<>();

    Version register(String subject, Path file) {
      Path whole = file.toAbsolutePath().normalize();
      Version earlier = done.get(Map.entry(subject, whole));
      if (earlier != null) {
        return earlier;
      }
      try {
        if (!underWay.add(whole)) {
          throw new IllegalArgumentException("it needs itself, by way of " + underWay);
        }
        if (underWay.size() > MOST_LEVELS) {
          throw new IllegalArgumentException("files may need each other " + MOST_LEVELS + " deep");
        }
        Version version = add(subject, file);
        underWay.remove(whole);
        done.put(Map.entry(subject, whole), version);
        return version;
      } catch (IOException | ApiError | IllegalArgumentException e) {
        throw new IllegalArgumentException("Cannot register " + file + ": " + Words.cause(e), e);
      }
    }

    private Version add(String subject, Path file) throws IOException {
      Draft saved = SchemaFile.read(file);
      Format format = saved.format();
      if (underWay.size() == 1) {
        format.requireContent(saved.text());
      }
      List<Draft.Reference> references = new ArrayList<>();
      for (String name : format.needs(saved.text(), avroTypes.keySet())) {
        Version target =
            format == Format.AVRO
                ? Objects.requireNonNull(avroTypes.get(name))
                : needed(name, file);
        references.add(new Draft.Reference(name, target.subject(), target.number()));
      }
      Version version =
          new Subject(store, subject, false)
              .register(
                  new Draft(format, saved.text(), references, saved.metadata()),
                  Subject.ANY,
                  Subject.ANY);
      if (version.schema().parsed instanceof AvroSchema avro) {
        avro.typeNames().forEach(name -> avroTypes.put(name, version));
      }
      return version;
    }

    private Version needed(String name, Path from) {
      if (!name.matches("[a-zA-Z][\\w+.-]*:.*")) {
        // An import is named from the root of its tree, which is some folder above.
        return register(
            name,
            Stream.iterate(from.toAbsolutePath().getParent(), Objects::nonNull, Path::getParent)
                .map(folder -> folder.resolve(name))
                .filter(Files::isRegularFile)
                .findFirst()
                .orElse(from.resolveSibling(name)));
      }
      // A URL is never loaded. The longest end of it that names a file beside this one stands for
      // it.
      List<String> parts = List.of(name.split("[/:]+"));
      return IntStream.range(1, parts.size())
          .mapToObj(start -> String.join("/", parts.subList(start, parts.size())))
          .flatMap(path -> Stream.of(path, path + ".json"))
          .filter(path -> Files.isRegularFile(from.resolveSibling(path)))
          .findFirst()
          .map(path -> register(path, from.resolveSibling(path)))
          .orElseThrow(
              () ->
                  new IllegalArgumentException(
                      "it refers to "
                          + name
                          + ", and the registry loads no URL. Save that schema beside it as "
                          + parts.get(parts.size() - 1).replaceFirst("(\\.json)?$", ".json")));
    }
  }
}
