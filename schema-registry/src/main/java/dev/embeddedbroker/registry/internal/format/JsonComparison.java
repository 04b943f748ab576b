package dev.embeddedbroker.registry.internal.format;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.embeddedbroker.registry.internal.format.JsonSchema.Part;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Proves that a reader's JSON Schema takes every document that a writer's does. What it cannot
 * prove is a problem. This class has the ways to combine schemas, and {@link JsonKeywords} the
 * rest.
 */
final class JsonComparison {
  private static final int MOST_STEPS = 200_000;
  private static final List<String> COMBINING = List.of("$ref", "allOf", "anyOf", "oneOf");

  private final Set<Pair> underWay = new HashSet<>();
  private int steps;

  /** Equal by identity, which is what ends a recursion. */
  private record Pair(JsonNode reader, JsonNode writer) {
    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Pair that && reader == that.reader && writer == that.writer;
    }

    @Override
    public int hashCode() {
      return 31 * System.identityHashCode(reader) + System.identityHashCode(writer);
    }
  }

  List<String> problems(Part reader, Part writer, String path) {
    if (++steps > MOST_STEPS) {
      return List.of(path + ": the schemas are too complex to be checked");
    }
    Pair pair = new Pair(reader.node(), writer.node());
    if (writer.node().equals(BooleanNode.FALSE) || same(reader, writer) || !underWay.add(pair)) {
      return List.of();
    }
    try {
      List<Part> promised =
          conjuncts(writer, new ArrayList<>(), Collections.newSetFromMap(new IdentityHashMap<>()));
      List<String> problems = new ArrayList<>();
      for (Part demand :
          conjuncts(
              reader, new ArrayList<>(), Collections.newSetFromMap(new IdentityHashMap<>()))) {
        problems.addAll(fewest(promised.stream().map(promise -> implies(promise, demand, path))));
      }
      return problems;
    } finally {
      underWay.remove(pair);
    }
  }

  /** Whether both read alike, and so does all that they refer to. */
  boolean same(Part reader, Part writer) {
    return same(reader, writer, new HashSet<>());
  }

  private static boolean same(Part reader, Part writer, Set<Pair> seen) {
    return !seen.add(new Pair(reader.node(), writer.node()))
        || (reader.node().equals(writer.node())
            && JsonSchema.refsIn(reader.node())
                .allMatch(
                    ref ->
                        same(
                            reader.document().resolve(ref), writer.document().resolve(ref), seen)));
  }

  /** Each is a union alone, or has no combining keyword. */
  private static List<Part> conjuncts(Part schema, List<Part> found, Set<JsonNode> seen) {
    if (!seen.add(schema.node())) {
      return found;
    }
    if (schema.node().has("$ref")) {
      conjuncts(schema.target(), found, seen);
    }
    schema.list("allOf").forEach(each -> conjuncts(each, found, seen));
    for (String union : List.of("anyOf", "oneOf")) {
      if (schema.node().has(union)) {
        found.add(
            schema.with(Trees.MAPPER.createObjectNode().set(union, schema.node().get(union))));
      }
    }
    found.add(
        schema.node() instanceof ObjectNode object
            ? schema.with(
                Trees.MAPPER.createObjectNode().<ObjectNode>setAll(object).remove(COMBINING))
            : schema);
    return found;
  }

  private List<String> implies(Part promise, Part demand, String path) {
    List<Part> cases = branches(promise);
    if (cases.isEmpty() && !branches(demand).isEmpty() && promise.node().path("type").isArray()) {
      cases =
          promise
              .node()
              .get("type")
              .valueStream()
              .map(type -> promise.with(((ObjectNode) promise.node()).deepCopy().set("type", type)))
              .toList();
    }
    List<Part> exclusive = promise.list("oneOf");
    if (branches(demand).isEmpty()) {
      return cases.isEmpty()
          ? new JsonKeywords(this, demand, promise, path).problems()
          : cases.stream().flatMap(each -> problems(demand, each, path).stream()).toList();
    }
    return (cases.isEmpty() ? List.of(promise) : cases)
        .stream()
            .flatMap(
                each ->
                    fewest(
                        branches(demand).stream()
                            .map(branch -> fits(each, branch, demand, exclusive, path)))
                        .stream())
            .toList();
  }

  private List<String> fits(
      Part written, Part branch, Part union, List<Part> exclusive, String path) {
    List<String> problems = problems(branch, written, path);
    boolean alone =
        !problems.isEmpty()
            || union.list("oneOf").stream()
                .filter(other -> other.node() != branch.node())
                .allMatch(
                    other ->
                        areDisjoint(other, written)
                            || exclusive.stream()
                                .anyMatch(
                                    old ->
                                        old.node() != written.node()
                                            && problems(old, other, path).isEmpty()));
    return alone ? problems : List.of(path + ": a document may fit two branches of oneOf");
  }

  private static boolean areDisjoint(Part one, Part other) {
    Part first = one.node().has("$ref") ? one.target() : one;
    Part second = other.node().has("$ref") ? other.target() : other;
    return Collections.disjoint(JsonKeywords.types(first.node()), JsonKeywords.types(second.node()))
        || differInValues(first.node(), second.node())
        || needsWhatOtherRefuses(first.node(), second.node())
        || needsWhatOtherRefuses(second.node(), first.node());
  }

  private static boolean needsWhatOtherRefuses(JsonNode one, JsonNode other) {
    return one.path("type").asText().equals("object")
        && one.path("required")
            .valueStream()
            .map(JsonNode::asText)
            .anyMatch(
                name ->
                    other.path("properties").has(name)
                        ? differInValues(
                            one.path("properties").path(name), other.path("properties").get(name))
                        : other.path("additionalProperties").equals(BooleanNode.FALSE)
                            && !other.has("patternProperties"));
  }

  private static boolean differInValues(JsonNode one, JsonNode other) {
    return !JsonKeywords.values(one).isEmpty()
        && !JsonKeywords.values(other).isEmpty()
        && Collections.disjoint(JsonKeywords.values(one), JsonKeywords.values(other));
  }

  private static List<Part> branches(Part schema) {
    return schema.list(schema.node().has("oneOf") ? "oneOf" : "anyOf");
  }

  private static List<String> fewest(Stream<List<String>> attempts) {
    return attempts
        .reduce(
            (best, next) ->
                best.isEmpty() || (!next.isEmpty() && best.size() <= next.size()) ? best : next)
        .orElseThrow();
  }
}
