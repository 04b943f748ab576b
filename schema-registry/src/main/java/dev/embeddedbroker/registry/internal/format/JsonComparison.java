package dev.embeddedbroker.registry.internal.format;

import dev.embeddedbroker.registry.internal.format.JsonShape.Kind;
import dev.embeddedbroker.registry.internal.format.ParsedSchema.Policy;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Judges a change of a JSON Schema as Confluent's registry does, which is by the shapes' structure
 * and not by the documents that they take. This class has the ways to combine schemas, and {@link
 * JsonKeywords} the rest. Each problem begins with Confluent's name for it.
 */
final class JsonComparison {
  final Policy policy;
  private final Verdicts verdicts = new Verdicts();

  JsonComparison(Policy policy) {
    this.policy = policy;
  }

  static String problem(String name, String path, String why) {
    return name + " at " + path + ": " + why;
  }

  List<String> problems(JsonShape reader, JsonShape writer, String path) {
    verdicts.countStep();
    if (reader.kind != Kind.REF && writer.kind != Kind.REF) {
      return resolved(reader, writer, path);
    }
    JsonShape read = reader.kind == Kind.REF ? reader.parts.get(0) : reader;
    JsonShape written = writer.kind == Kind.REF ? writer.parts.get(0) : writer;
    return verdicts.of(read, written, () -> resolved(read, written, path));
  }

  private List<String> resolved(JsonShape reader, JsonShape writer, String path) {
    if (reader.combines() && writer.combines()) {
      return verdicts.unlessWithin(writer, () -> combinations(reader, writer, path));
    }
    if (reader.kind == writer.kind) {
      return verdicts.unlessWithin(
          writer, () -> new JsonKeywords(this, reader, writer, path).problems());
    }
    boolean fitsABranch =
        reader.combines()
            ? (reader.kind != Kind.ALL_OF || reader.parts.size() == 1)
                && reader.parts.stream().anyMatch(each -> problems(each, writer, path).isEmpty())
            : writer.combines()
                && (writer.kind == Kind.ALL_OF || writer.parts.size() == 1)
                && writer.parts.stream().anyMatch(each -> problems(reader, each, path).isEmpty());
    return fitsABranch
            || writer.kind == Kind.NOTHING
            || reader.kind == Kind.ANYTHING
            || (reader.isBytes && writer.isBytes)
        ? List.of()
        : List.of(
            problem("TYPE_CHANGED", path, "it was " + name(writer) + ", and is " + name(reader)));
  }

  private List<String> combinations(JsonShape reader, JsonShape writer, String path) {
    boolean wasSingle = writer.parts.size() == 1;
    boolean isSingle = reader.parts.size() == 1;
    if (reader.kind != writer.kind
        && reader.kind != Kind.ANY_OF
        && !(wasSingle && (isSingle || reader.kind == Kind.ONE_OF))
        && !(isSingle && writer.kind == Kind.ALL_OF)) {
      return List.of(
          problem(
              "COMBINED_TYPE_CHANGED",
              path,
              "it was " + name(writer) + ", and is " + name(reader)));
    }
    List<JsonShape> read = distinct(reader.parts);
    List<JsonShape> written = distinct(writer.parts);
    if (read.size() > written.size() && reader.kind == Kind.ALL_OF) {
      return List.of(problem("PRODUCT_TYPE_EXTENDED", path, "it has more conditions to meet"));
    }
    if (read.size() < written.size() && writer.kind != Kind.ALL_OF) {
      return List.of(problem("SUM_TYPE_NARROWED", path, "it has fewer branches"));
    }
    List<String> why = new ArrayList<>();
    int pairs =
        Matching.largest(
            written.size(),
            read.size(),
            (old, next) -> {
              List<String> problems = problems(read.get(next), written.get(old), path);
              if (old == next) {
                why.addAll(problems);
              }
              return problems.isEmpty();
            });
    return pairs == Math.min(read.size(), written.size())
        ? List.of()
        : Stream.concat(
                Stream.of(
                    problem(
                        "COMBINED_TYPE_SUBSCHEMAS_CHANGED",
                        path,
                        "an old branch has no new one of its own that reads it")),
                why.stream())
            .toList();
  }

  private static List<JsonShape> distinct(List<JsonShape> branches) {
    Set<Object> seen = new HashSet<>();
    return branches.stream().filter(each -> seen.add(each.spelling())).toList();
  }

  private static String name(JsonShape shape) {
    return switch (shape.kind) {
      case ALL_OF -> shape.isImplied ? "a mix of keywords for several types" : "allOf";
      case ANY_OF -> shape.isImplied ? "a list of types" : "anyOf";
      case ONE_OF -> "oneOf";
      default -> shape.isInteger ? "integer" : shape.kind.name().toLowerCase(Locale.ROOT);
    };
  }
}
