package dev.embeddedbroker.registry.internal.format;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/**
 * The keywords of each draft, and what they may hold. Confluent's registry checks only those that
 * it reads, and not a schema as a whole against its meta-schema.
 */
enum JsonDialect {
  DRAFT_4("id"),
  DRAFT_6("$id const contains propertyNames"),
  DRAFT_7("$id const contains propertyNames if then else readOnly writeOnly"),
  /** 2019-09 is read as 2020-12 is. */
  MODERN(
      "$id const contains propertyNames if then else readOnly writeOnly deprecated $defs $anchor"
          + " $dynamicRef $dynamicAnchor $vocabulary prefixItems minContains maxContains"
          + " dependentSchemas dependentRequired unevaluatedItems unevaluatedProperties");

  private static final String IN_EVERY_DRAFT =
      "$schema $ref title description default type enum allOf anyOf oneOf not minLength maxLength"
          + " pattern format minimum maximum exclusiveMinimum exclusiveMaximum multipleOf items"
          + " minItems maxItems uniqueItems properties patternProperties additionalProperties"
          + " required minProperties maxProperties";

  @SuppressWarnings("ImmutableEnumChecker")
  private final Set<String> keywords;

  JsonDialect(String own) {
    keywords = Set.of((IN_EVERY_DRAFT + " " + own).split(" "));
  }

  static JsonDialect of(JsonNode schema) {
    return switch (schema
        .path("$schema")
        .asText()
        .replaceFirst("^https?://json-schema\\.org/(.*?)#?$", "$1")) {
      case "schema", "draft-04/schema" -> DRAFT_4;
      case "draft-06/schema" -> DRAFT_6;
      case "draft/2019-09/schema", "draft/2020-12/schema" -> MODERN;
      default -> DRAFT_7;
    };
  }

  /** An empty schema counts as having them: it can only have been meant as one. */
  static boolean hasKeywords(JsonNode schema) {
    return schema.isEmpty()
        || schema
            .propertyStream()
            .map(Map.Entry::getKey)
            .filter(name -> !name.matches("title|description|default|format"))
            .anyMatch(
                name -> name.equals("definitions") || MODERN.knows(name) || DRAFT_7.knows(name));
  }

  boolean isModern() {
    return this == MODERN;
  }

  String idKeyword() {
    return this == DRAFT_4 ? "id" : "$id";
  }

  boolean knows(String keyword) {
    return keywords.contains(keyword)
        || (!isModern() && (keyword.equals("additionalItems") || keyword.equals("dependencies")));
  }

  /** Whether Confluent's registry keeps the keyword with a schema, and does not judge by it. */
  boolean isNote(String keyword) {
    return switch (keyword) {
      case "title", "description", "default", "id", "$id", "$defs" -> true;
      case "readOnly", "writeOnly" -> !isModern();
      default -> !knows(keyword);
    };
  }

  /** Whether Confluent's registry reads a schema with this keyword as one without it. */
  boolean saysNothing(String keyword, JsonNode value) {
    return switch (keyword) {
      case "properties", "patternProperties", "required", "dependencies" -> value.isEmpty();
      case "additionalProperties", "additionalItems" -> value.booleanValue();
      case "uniqueItems" -> !value.booleanValue();
      case "format" -> !knowsFormat(value.asText());
      default -> false;
    };
  }

  private boolean knowsFormat(String format) {
    return switch (format) {
      case "date-time", "uri", "email", "ipv4", "ipv6", "hostname" -> true;
      case "json-pointer", "uri-reference", "uri-template" -> this != DRAFT_4;
      case "date", "time", "regex", "relative-json-pointer" -> this == DRAFT_7;
      default -> false;
    };
  }

  /** Checks the value itself. The schemas within it are checked when they are read. */
  void check(String keyword, JsonNode value) {
    switch (keyword) {
      case "$ref", "title", "description", "format" ->
          require(value.isTextual(), keyword, "a string");
      case "id", "$id" -> require(value.isTextual() || isModern(), keyword, "a string");
      case "uniqueItems", "readOnly", "writeOnly", "deprecated" ->
          require(value.isBoolean(), keyword, "true or false");
      case "minLength", "maxLength", "minItems", "maxItems", "minProperties", "maxProperties" ->
          require(isModern() ? value.isNumber() : value.isInt(), keyword, "an integer");
      case "minimum", "maximum" -> require(value.isNumber(), keyword, "a number");
      case "exclusiveMinimum", "exclusiveMaximum" ->
          require(
              this == DRAFT_4 ? value.isBoolean() : value.isNumber(),
              keyword,
              this == DRAFT_4 ? "true or false in draft 4" : "a number since draft 6");
      case "multipleOf" ->
          require(
              value.isNumber() && (isModern() || value.doubleValue() != 0),
              keyword,
              "a number other than 0");
      case "enum", "allOf", "anyOf", "oneOf", "prefixItems" ->
          require(value.isArray(), keyword, "an array");
      case "required" -> require(isNames(value), keyword, "an array of names");
      case "properties", "dependentSchemas", "$defs" ->
          require(value.isObject(), keyword, "an object");
      case "dependencies", "dependentRequired" ->
          require(
              value.isObject()
                  && value
                      .valueStream()
                      .allMatch(each -> isNames(each) || (!isModern() && !each.isArray())),
              keyword,
              "an object of arrays of names");
      case "pattern" -> require(value.isTextual() && compiles(value.asText()), keyword, "a regex");
      case "patternProperties" ->
          require(
              value.isObject() && value.propertyStream().allMatch(each -> compiles(each.getKey())),
              keyword,
              "an object whose keys are regexes");
      default -> {}
    }
  }

  private static boolean isNames(JsonNode value) {
    return value.isArray() && value.valueStream().allMatch(JsonNode::isTextual);
  }

  private static boolean compiles(String pattern) {
    try {
      Pattern.compile(pattern);
      return true;
    } catch (PatternSyntaxException e) {
      return false;
    }
  }

  private static void require(boolean holds, String keyword, String what) {
    if (!holds) {
      throw new IllegalArgumentException("\"" + keyword + "\" must be " + what);
    }
  }
}
