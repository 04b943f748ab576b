package dev.embeddedbroker.standalone.internal.control;

import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.embeddedbroker.Broker;
import dev.embeddedbroker.Group;
import dev.embeddedbroker.Node;
import dev.embeddedbroker.Topic;
import dev.embeddedbroker.internal.shared.text.Names;
import dev.embeddedbroker.internal.shared.text.Words;
import dev.embeddedbroker.internal.shared.time.DefaultTimeout;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One request, with its fields checked against its operation.
 *
 * @param root the address of the control API, as the caller knows it
 */
record Request(
    Brokers brokers,
    Brokers.Hosted hosted,
    String root,
    Map<String, String> variables,
    ObjectNode fields,
    byte[] body) {
  static final JsonMapper JSON =
      JsonMapper.builder()
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .build();

  static ObjectNode fieldsOf(Operation operation, Map<String, String> query, byte[] body) {
    JsonNode sent;
    try {
      sent =
          body.length == 0 || operation.takesRecords()
              ? JSON.createObjectNode()
              : JSON.readTree(body);
    } catch (IOException e) {
      throw new IllegalArgumentException(
          "The body is not JSON: "
              + String.valueOf(e.getMessage())
                  .replaceFirst(", from `[^`]*`", "")
                  .replaceFirst("(?s)(\\n| \\(start marker).*", ""),
          e);
    }
    // A generated client sends null for a body that it was not given.
    if (!((sent.isNull() ? JSON.createObjectNode() : sent) instanceof ObjectNode fields)) {
      throw new IllegalArgumentException("The body must be a JSON object");
    }
    query.forEach(
        (name, value) ->
            fields.set(
                name,
                JSON.valueToTree(
                    value.matches("true|false")
                        ? (Object) Boolean.valueOf(value)
                        : value.matches("\\d{1,18}") ? (Object) Long.valueOf(value) : value)));
    fields.removeNulls();
    List<String> names =
        operation.fields().stream()
            .map(Operation.Field::name)
            .filter(name -> !operation.takesRecords())
            .toList();
    fields
        .fieldNames()
        .forEachRemaining(
            name -> {
              if (!names.contains(name)) {
                throw new IllegalArgumentException(
                    "Unknown field " + Words.quoted(name) + ". This call takes " + names);
              }
            });
    operation.fields().forEach(field -> check(field, fields.get(field.name())));
    return fields;
  }

  private static void check(Operation.Field field, @Nullable JsonNode value) {
    boolean fits =
        value == null
            ? !field.required()
            : switch (field.type()) {
              case "integer" -> value.canConvertToExactIntegral() && value.canConvertToLong();
              case "number" -> value.isNumber();
              case "boolean" -> value.isBoolean();
              case "object" ->
                  value.isObject()
                      && value.valueStream().allMatch(each -> each.isValueNode() && !each.isNull());
              case "strings" ->
                  value.isArray() && value.valueStream().allMatch(JsonNode::isTextual);
              default -> value.isTextual();
            };
    if (!fits) {
      throw new IllegalArgumentException(
          "The field \""
              + field.name()
              + "\" must be given as "
              + switch (field.type()) {
                case "strings" -> "a list of strings";
                case "object" -> "an object of plain values";
                case "integer" -> "a whole number";
                default -> "a " + field.type();
              });
    }
  }

  Broker broker() {
    return hosted.broker();
  }

  Topic topic() {
    Topic topic = broker().topic(variable("topic"));
    return flag("uncommitted") ? topic.includingUncommitted() : topic;
  }

  Group group() {
    return broker().group(variable("group"));
  }

  Node node() {
    if (!variable("node").matches("\\d{1,4}")) {
      throw new HttpError(404, "Nodes have numbers, from 0");
    }
    return broker().node(Integer.parseInt(variable("node")));
  }

  String variable(String name) {
    return Objects.requireNonNull(variables.get(name));
  }

  boolean has(String name) {
    return fields.has(name);
  }

  boolean flag(String name) {
    return fields.path(name).asBoolean();
  }

  String text(String name) {
    return fields.path(name).asText();
  }

  List<String> texts(String name) {
    return fields.path(name).valueStream().map(JsonNode::asText).toList();
  }

  int integer(String name) {
    if (!fields.path(name).canConvertToInt()) {
      throw new IllegalArgumentException(
          "The field \""
              + name
              + "\" must be given as a whole number of at most "
              + Integer.MAX_VALUE);
    }
    return fields.path(name).asInt();
  }

  Duration millis(String name) {
    return Duration.ofMillis(fields.path(name).asLong());
  }

  Duration timeout() {
    return has("timeoutMs") ? millis("timeoutMs") : DefaultTimeout.configured();
  }

  /** Takes a name in either case, with hyphens or underscores. */
  static <T extends Enum<T>> T named(Class<T> type, String text) {
    String wanted = text.toUpperCase(Locale.ROOT).replace('-', '_');
    List<T> all = List.of(type.getEnumConstants());
    return all.stream()
        .filter(each -> each.name().equals(wanted))
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    Words.quoted(text)
                        + " is unknown. The nearest name is "
                        + Names.nearest(wanted, all.stream().map(Enum::name).toList())));
  }
}
