package dev.embeddedbroker.standalone.internal.control;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Pattern;

/** Describes the operations in OpenAPI 3. */
final class OpenApi {
  private OpenApi() {}

  static ObjectNode of(List<Operation> operations, String url) {
    ObjectNode document = Request.JSON.createObjectNode().put("openapi", "3.0.3");
    document
        .putObject("info")
        .put("title", "Embedded Broker control API")
        .put(
            "version",
            Objects.toString(OpenApi.class.getPackage().getImplementationVersion(), "unreleased"))
        .put(
            "description",
            "Each path is about the main broker. Under /brokers/{broker}, it is about that one.");
    document.putArray("servers").addObject().put("url", url);
    document
        .withObjectProperty("components")
        .putObject("securitySchemes")
        .putObject("token")
        .put("type", "http")
        .put("scheme", "bearer");
    document
        .putArray("security")
        .add(Request.JSON.createObjectNode())
        .addObject()
        .putArray("token");
    for (Operation operation : operations) {
      describe(
          operation,
          document
              .withObjectProperty("paths")
              .withObjectProperty(operation.path())
              .putObject(operation.method().toLowerCase(Locale.ROOT)));
    }
    return document;
  }

  private static void describe(Operation operation, ObjectNode json) {
    json.put(
            "operationId",
            operation
                .route()
                .toLowerCase(Locale.ROOT)
                .replaceAll("\\W+", "_")
                .replaceFirst("_$", ""))
        .put("summary", operation.summary());
    Pattern.compile("\\{(\\w+)}")
        .matcher(operation.path())
        .results()
        .forEach(
            variable ->
                parameter(json, new Operation.Field(variable.group(1), "string", true), "path"));
    for (Operation.Field field : operation.fields()) {
      if (operation.method().equals("GET")) {
        parameter(json, field, "query");
      } else {
        ObjectNode schema = schemaIn(json.withObjectProperty("requestBody"));
        if (operation.takesRecords()) {
          schema.put(
              "description",
              "A record, or a list of them. Each has value or valueBase64, and may have key or keyBase64, headers, partition and timestamp.");
        } else {
          type(
              field,
              schema
                  .put("type", "object")
                  .put("additionalProperties", false)
                  .withObjectProperty("properties")
                  .putObject(field.name()));
        }
        if (field.required()) {
          schema.withArrayProperty("required").add(field.name());
        }
      }
    }
    ObjectNode responses = json.putObject("responses");
    schemaIn(responses.putObject("200").put("description", "Done."));
    schemaIn(
            responses
                .putObject("default")
                .put(
                    "description",
                    "400 for bad input, 404 for what does not exist, 409 if the broker's state does not allow it, 413 for a large body, and 422 if a wait or an assertion fails."))
        .put("type", "object")
        .putObject("properties")
        .putObject("error")
        .put("type", "string");
  }

  private static ObjectNode schemaIn(ObjectNode body) {
    return body.withObjectProperty("content")
        .withObjectProperty("application/json")
        .withObjectProperty("schema");
  }

  private static void parameter(ObjectNode operation, Operation.Field field, String place) {
    type(
        field,
        operation
            .withArrayProperty("parameters")
            .addObject()
            .put("name", field.name())
            .put("in", place)
            .put("required", field.required())
            .putObject("schema"));
  }

  private static void type(Operation.Field field, ObjectNode schema) {
    if (field.type().equals("strings")) {
      schema.put("type", "array").putObject("items").put("type", "string");
    } else {
      schema.put("type", field.type());
    }
  }
}
