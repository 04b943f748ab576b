package dev.embeddedbroker.standalone.internal.control;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.reflect.RecordComponent;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Pattern;

/** Describes the operations in OpenAPI 3, by adding them to the resource {@code openapi.json}. */
final class OpenApi {
  private static final Pattern VARIABLE = Pattern.compile("\\{(\\w+)}");
  private static final List<String> NUMBERED = List.of("node", "fault", "rival");

  private final ObjectNode document;

  private OpenApi(ObjectNode document) {
    this.document = document;
  }

  static ObjectNode of(List<Operation> operations, String url) {
    try (InputStream in =
        Objects.requireNonNull(OpenApi.class.getResourceAsStream("openapi.json"))) {
      ObjectNode document = (ObjectNode) Request.JSON.readTree(in);
      String version = OpenApi.class.getPackage().getImplementationVersion();
      document.withObjectProperty("info").put("version", Objects.toString(version, "unreleased"));
      document.putArray("servers").addObject().put("url", url);
      operations.forEach(new OpenApi(document)::add);
      return document;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void add(Operation operation) {
    String id =
        operation.route().toLowerCase(Locale.ROOT).replaceAll("\\W+", "_").replaceFirst("_$", "");
    ObjectNode json =
        document
            .withObjectProperty("paths")
            .withObjectProperty(operation.path())
            .putObject(operation.method().toLowerCase(Locale.ROOT))
            .put("operationId", id)
            .put("summary", operation.summary());
    VARIABLE
        .matcher(operation.path())
        .results()
        .map(variable -> variable.group(1))
        .forEach(
            name ->
                parameter(json, name, "path", true)
                    .put("type", NUMBERED.contains(name) ? "integer" : "string"));
    if (!operation.method().equals("POST")) {
      for (Operation.Field field : operation.fields()) {
        describe(field, parameter(json, field.name(), "query", field.required()));
      }
    } else if (operation.takesRecords()) {
      reference(json.putObject("requestBody"), "requestBodies/Records");
    } else if (!operation.fields().isEmpty()) {
      body(operation.fields(), json.putObject("requestBody"));
    }
    ObjectNode responses = json.putObject("responses");
    describe(operation.answer(), schemaIn(responses.putObject("200").put("description", "Done.")));
    reference(responses.putObject("default"), "responses/Failure");
  }

  private void body(List<Operation.Field> fields, ObjectNode body) {
    body.put("required", fields.stream().anyMatch(Operation.Field::required));
    ObjectNode schema = schemaIn(body).put("type", "object").put("additionalProperties", false);
    for (Operation.Field field : fields) {
      describe(field, property(schema, field.name(), field.required()));
    }
  }

  private void describe(Operation.Field field, ObjectNode schema) {
    JavaType values = Request.JSON.constructType(field.values());
    switch (field.type()) {
      case "string" -> describe(values, schema);
      case "strings" -> describe(values, schema.put("type", "array").putObject("items"));
      // Unless it may be null, a generated client sends {} for one that it was not given.
      case "object" ->
          describe(
              values,
              schema.put("type", "object").put("nullable", true).putObject("additionalProperties"));
      case "integer" -> schema.put("type", "integer").put("format", "int64");
      case "number" -> schema.put("type", "number").put("format", "double");
      default -> schema.put("type", field.type());
    }
  }

  private void describe(JavaType type, ObjectNode schema) {
    Class<?> raw = type.getRawClass();
    if (type.isCollectionLikeType()) {
      describe(type.getContentType(), schema.put("type", "array").putObject("items"));
    } else if (type.isMapLikeType()) {
      describe(
          type.getContentType(), schema.put("type", "object").putObject("additionalProperties"));
    } else if (raw.isRecord() || raw.isEnum()) {
      reference(schema, "schemas/" + raw.getSimpleName());
      define(raw);
    } else {
      switch (raw.getSimpleName()) {
        case "String" -> schema.put("type", "string");
        case "boolean" -> schema.put("type", "boolean");
        case "int" -> schema.put("type", "integer").put("format", "int32");
        case "long", "Long" -> schema.put("type", "integer").put("format", "int64");
        default -> throw new IllegalStateException("No schema describes " + type);
      }
    }
  }

  private void define(Class<?> type) {
    ObjectNode schemas = document.withObject("/components/schemas");
    if (schemas.has(type.getSimpleName())) {
      return;
    }
    ObjectNode schema = schemas.putObject(type.getSimpleName());
    if (type.isEnum()) {
      schema.put("type", "string").set("enum", Request.JSON.valueToTree(type.getEnumConstants()));
      return;
    }
    schema.put("type", "object");
    for (RecordComponent part : type.getRecordComponents()) {
      boolean required = !part.getAccessor().isAnnotationPresent(JsonInclude.class);
      describe(
          Request.JSON.constructType(part.getGenericType()),
          property(schema, part.getName(), required));
    }
  }

  private static ObjectNode property(ObjectNode schema, String name, boolean required) {
    if (required) {
      schema.withArrayProperty("required").add(name);
    }
    return schema.withObjectProperty("properties").putObject(name);
  }

  private static ObjectNode parameter(
      ObjectNode operation, String name, String place, boolean required) {
    return operation
        .withArrayProperty("parameters")
        .addObject()
        .put("name", name)
        .put("in", place)
        .put("required", required)
        .putObject("schema");
  }

  private static ObjectNode schemaIn(ObjectNode body) {
    return body.putObject("content").putObject("application/json").putObject("schema");
  }

  private static void reference(ObjectNode json, String component) {
    json.put("$ref", "#/components/" + component);
  }
}
