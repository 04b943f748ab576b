package dev.embeddedbroker.registry.internal;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.embeddedbroker.registry.internal.format.Format;
import dev.embeddedbroker.registry.internal.format.Trees;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Answers one request. A string is a schema's own text, and anything else is sent as JSON. */
record RestApi(Subjects subjects, RestCall call) {
  Object answer() {
    boolean deleted = call.has("deleted");
    return switch (call.shape()) {
      case "GET" -> Map.of();
      case "GET contexts" -> List.of(".");
      case "GET schemas types" -> List.of("JSON", "PROTOBUF", "AVRO");
      case "GET schemas" ->
          listed(deleted)
              .filter(
                  each ->
                      !call.has("latestOnly")
                          || each.equals(subjects.get(each.subject(), -1, deleted)))
              .map(this::describe)
              .toList();
      case "GET schemas ids _" -> describe(withId());
      case "GET schemas ids _ schema" -> text(withId());
      case "GET schemas ids _ subjects" ->
          users(deleted).map(Subjects.Version::subject).distinct().toList();
      case "GET schemas ids _ versions" ->
          users(deleted)
              .map(each -> Map.of("subject", each.subject(), "version", each.number()))
              .toList();
      case "GET subjects" ->
          listed(deleted || call.has("deletedOnly"))
              .map(Subjects.Version::subject)
              .distinct()
              .filter(name -> !call.has("deletedOnly") || subjects.versions(name, false).isEmpty())
              .toList();
      case "POST subjects _" -> lookUp(deleted);
      case "DELETE subjects _" -> subjects.deleteSubject(name(1), call.has("permanent"));
      case "GET subjects _ versions" ->
          subjects.existing(name(1), deleted || call.has("deletedOnly")).stream()
              .filter(each -> each.deleted() || !call.has("deletedOnly"))
              .map(Subjects.Version::number)
              .toList();
      case "POST subjects _ versions" ->
          describe(
              subjects.register(
                  name(1),
                  sent(name(1)),
                  Math.max(0, call.body().path("id").asInt()),
                  call.body().path("version").asInt()));
      case "GET subjects _ versions _" -> describe(version(deleted));
      case "GET subjects _ versions _ schema" -> text(version(deleted).schema());
      case "GET subjects _ versions _ referencedby" ->
          subjects.referencing(version(true)).stream()
              .map(Subjects.Version::id)
              .distinct()
              .toList();
      case "DELETE subjects _ versions _" ->
          subjects.deleteVersion(name(1), call.version(3), call.has("permanent"));
      case "POST compatibility subjects _ versions" ->
          compatibility(subjects.versions(name(2), false));
      case "POST compatibility subjects _ versions _" ->
          compatibility(
              call.version(4) == -1
                  ? subjects.find(name(2), -1, false).stream().toList()
                  : List.of(subjects.get(name(2), call.version(4), false)));
      default -> new SettingsApi(subjects, call).answer();
    };
  }

  private String name(int index) {
    return call.path().get(index);
  }

  private Subjects.Version version(boolean deleted) {
    return subjects.get(name(1), call.version(3), deleted);
  }

  private Subjects.Schema sent(String subject) {
    return subjects.parse(subject, Draft.of(call.body()), call.has("normalize"));
  }

  private Stream<Subjects.Version> listed(boolean deleted) {
    String prefix = call.query().getOrDefault("subjectPrefix", "").replaceFirst("^:[*.]:", "");
    return subjects.all(deleted).filter(each -> each.subject().startsWith(prefix));
  }

  private int id() {
    return name(2).matches("\\d{1,9}") ? Integer.parseInt(name(2)) : -1;
  }

  private Subjects.Schema withId() {
    return subjects
        .withId(id())
        .orElseThrow(() -> new ApiError(40403, "Schema " + name(2) + " not found"));
  }

  private Stream<Subjects.Version> users(boolean deleted) {
    withId();
    return subjects.all(deleted).filter(each -> each.id() == id());
  }

  private Object lookUp(boolean deleted) {
    subjects.existing(name(1), deleted);
    return describe(
        subjects.lookUp(name(1), sent(name(1)), deleted).orElseThrow(ApiError::noSchema));
  }

  private Object compatibility(List<Subjects.Version> earlier) {
    List<String> problems = subjects.level.inForce(name(2)).problems(sent(name(2)), earlier);
    return call.has("verbose")
        ? Map.of("is_compatible", problems.isEmpty(), "messages", problems)
        : Map.of("is_compatible", problems.isEmpty());
  }

  private ObjectNode describe(Subjects.Version version) {
    return Trees.MAPPER
        .createObjectNode()
        .put("subject", version.subject())
        .put("version", version.number())
        .put("id", version.id())
        .setAll(describe(version.schema()));
  }

  private ObjectNode describe(Subjects.Schema schema) {
    ObjectNode json = Trees.MAPPER.createObjectNode();
    if (schema.draft().format() != Format.AVRO) {
      json.put("schemaType", schema.draft().format().name());
    }
    schema
        .draft()
        .references()
        .forEach(
            each ->
                json.withArrayProperty("references")
                    .addObject()
                    .put("name", each.name())
                    .put("subject", each.subject())
                    .put("version", each.version()));
    return json.put("schema", text(schema));
  }

  private String text(Subjects.Schema schema) {
    return "serialized".equals(call.query().get("format"))
        ? schema.parsed().serialized()
        : schema.draft().text();
  }
}
