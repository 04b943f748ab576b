package dev.embeddedbroker.registry.internal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.embeddedbroker.registry.internal.format.Trees;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a user has attached to a schema. It is part of the schema's identity. */
record Metadata(
    SortedMap<String, SortedSet<String>> tags,
    SortedMap<String, String> properties,
    SortedSet<String> sensitive) {
  static final Metadata EMPTY = new Metadata(new TreeMap<>(), new TreeMap<>(), new TreeSet<>());
  static final String VERSION = "confluent:version";

  static @Nullable Metadata of(JsonNode json) {
    if (!json.isObject()) {
      return null;
    }
    Metadata read = new Metadata(new TreeMap<>(), new TreeMap<>(), texts(json.path("sensitive")));
    json.path("tags").forEachEntry((path, tags) -> read.tags.put(path, texts(tags)));
    json.path("properties")
        .forEachEntry((name, value) -> read.properties.put(name, value.asText()));
    return read;
  }

  /** The second wins. */
  static @Nullable Metadata merged(@Nullable Metadata first, @Nullable Metadata second) {
    if (first == null || second == null) {
      return first == null ? second : first;
    }
    Metadata both = first.copy();
    both.tags.putAll(second.tags);
    both.properties.putAll(second.properties);
    both.sensitive.addAll(second.sensitive);
    return both;
  }

  Metadata withVersion(int number) {
    Metadata copy = copy();
    copy.properties.put(VERSION, String.valueOf(number));
    return copy;
  }

  Metadata withoutVersion() {
    Metadata copy = copy();
    copy.properties.remove(VERSION);
    return copy;
  }

  /** In the order in which they go into a GUID. */
  Stream<String> texts() {
    return Stream.of(
            tags.entrySet().stream()
                .flatMap(each -> Stream.concat(Stream.of(each.getKey()), each.getValue().stream())),
            properties.entrySet().stream()
                .flatMap(each -> Stream.of(each.getKey(), each.getValue())),
            sensitive.stream())
        .flatMap(each -> each);
  }

  JsonNode json() {
    ObjectNode json = Trees.MAPPER.createObjectNode();
    tags.forEach((path, each) -> each.forEach(json.withObjectProperty("tags").putArray(path)::add));
    properties.forEach((name, value) -> json.withObjectProperty("properties").put(name, value));
    sensitive.forEach(name -> json.withArrayProperty("sensitive").add(name));
    return json;
  }

  private Metadata copy() {
    return new Metadata(new TreeMap<>(tags), new TreeMap<>(properties), new TreeSet<>(sensitive));
  }

  private static SortedSet<String> texts(JsonNode array) {
    return array.valueStream().map(JsonNode::asText).collect(Collectors.toCollection(TreeSet::new));
  }
}
