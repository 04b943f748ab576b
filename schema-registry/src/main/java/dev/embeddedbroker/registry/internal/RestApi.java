package dev.embeddedbroker.registry.internal;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.embeddedbroker.registry.internal.format.Format;
import dev.embeddedbroker.registry.internal.format.Trees;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Answers one request. A string is a schema's own text, and anything else is sent as JSON. */
record RestApi(Store store, RestCall call) {
  private static final int MOST_SCHEMAS = 1000;

  Object answer() {
    boolean deleted = call.has("deleted");
    return switch (call.shape()) {
      case "GET", "POST" -> Map.of();
      case "GET contexts" -> call.page(Stream.of("."));
      case "GET schemas types" -> List.of("JSON", "PROTOBUF", "AVRO");
      case "GET schemas" ->
          call.page(schemas(deleted), MOST_SCHEMAS).stream().map(this::describe).toList();
      case "GET schemas ids _" -> describeById();
      case "GET schemas ids _ schema" -> text(withId());
      case "GET schemas ids _ subjects" ->
          call.page(users(deleted).map(Version::subject).distinct());
      case "GET schemas ids _ versions" ->
          call.page(
              users(deleted)
                  .map(each -> Map.of("subject", each.subject(), "version", each.number())));
      case "GET schemas guids _" ->
          describe(withGuid().orElseThrow(this::unknownId))
              .remove(List.of("subject", "version", "id"));
      case "GET schemas guids _ ids" ->
          withGuid().stream()
              .flatMap(each -> store.ids.ofGuid(each.guid()).stream())
              .map(id -> Map.of("context", ".", "id", id))
              .toList();
      case "GET subjects" -> call.page(subjects(deleted));
      case "POST subjects _" -> describe(subject(1).lookUp(Draft.of(call.body()), deleted));
      case "DELETE subjects _" -> deletion().ofSubject();
      case "GET subjects _ metadata" -> describe(withMetadata(deleted));
      case "GET subjects _ versions" -> call.page(numbers(deleted));
      case "POST subjects _ versions" ->
          describe(
              subject(1)
                  .register(
                      Draft.of(call.body()),
                      Math.max(Subject.ANY, call.body().path("id").asInt()),
                      Math.max(Versions.LATEST, call.body().path("version").asInt())));
      case "GET subjects _ versions _" -> describe(version(deleted));
      case "GET subjects _ versions _ schema" -> text(version(deleted));
      case "GET subjects _ versions _ referencedby" ->
          call.page(
              store
                  .versions
                  .referencing(version(true), deleted)
                  .map(Version::id)
                  .distinct()
                  .sorted(),
              MOST_SCHEMAS);
      case "DELETE subjects _ versions _" -> deletion().ofVersion(call.version(3));
      case "POST compatibility subjects _ versions" ->
          compatibility(() -> store.versions.latestFirst(name(2), false));
      case "POST compatibility subjects _ versions _" -> {
        Optional<Version> earlier = store.versions.find(name(2), call.version(4), false);
        if (earlier.isEmpty() && call.version(4) != Versions.LATEST) {
          throw ApiError.noVersion(call.version(4));
        }
        yield compatibility(earlier::stream);
      }
      default -> new SettingsApi(store, call).answer();
    };
  }

  private String name(int index) {
    String name = RestCall.withoutContext(call.path().get(index));
    return store.config.isSet(name) ? store.config.inForce(name).alias().orElse(name) : name;
  }

  private Subject subject(int index) {
    return new Subject(store, name(index), call.has("normalize"));
  }

  private Deletion deletion() {
    return new Deletion(store, name(1), call.has("permanent"));
  }

  private Version version(boolean deleted) {
    int number = call.version(3);
    boolean orDeleted = deleted && number != Versions.LATEST;
    return store
        .referenced(name(1), number, orDeleted)
        .orElseThrow(
            () -> store.versions.orNoSubject(name(1), deleted, ApiError.noVersion(number)));
  }

  private Stream<String> named() {
    String prefix = RestCall.withoutContext(call.value("subjectPrefix").replaceFirst("^:\\*:", ""));
    return store.versions.subjects().filter(each -> each.startsWith(prefix));
  }

  private Stream<String> subjects(boolean deleted) {
    return named()
        .filter(
            each ->
                call.has("deletedOnly")
                        != store.versions.find(each, Versions.LATEST, false).isPresent()
                    || (deleted && !call.has("deletedOnly")));
  }

  private Stream<Version> schemas(boolean deleted) {
    return named()
        .flatMap(
            each ->
                call.has("latestOnly")
                    ? store.versions.find(each, Versions.LATEST, deleted).stream()
                    : store.versions.of(each, deleted));
  }

  private Stream<Integer> numbers(boolean deleted) {
    boolean deletedOnly = call.has("deletedOnly");
    boolean negative = call.has("deletedAsNegative");
    store.versions.get(name(1), Versions.LATEST, deleted || deletedOnly);
    return store
        .versions
        .of(name(1), deleted || deletedOnly || negative)
        .filter(each -> each.deleted() || !deletedOnly || negative)
        .map(each -> each.deleted() && negative ? -each.number() : each.number());
  }

  private Version withMetadata(boolean deleted) {
    List<String> keys = call.values("key");
    List<String> values = call.values("value");
    return store
        .versions
        .latestFirst(name(1), deleted)
        .filter(each -> each.schema().draft.metadata() != null)
        .filter(
            each ->
                IntStream.range(0, Math.min(keys.size(), values.size()))
                    .allMatch(
                        at -> values.get(at).equals(each.schema().draft.property(keys.get(at)))))
        .findFirst()
        .orElseThrow(() -> store.versions.orNoSubject(name(1), deleted, ApiError.noSchema()));
  }

  private Version withId() {
    String id = call.path().get(2);
    return store
        .ids
        .withId(id.matches("\\d{1,9}") ? Integer.parseInt(id) : -1)
        .orElseThrow(this::unknownId);
  }

  private Optional<Version> withGuid() {
    String digits = call.path().get(2).replace("-", "");
    return digits.matches("\\p{XDigit}{32}")
        ? store.ids.withGuid(
            new UUID(
                Long.parseUnsignedLong(digits, 0, 16, 16),
                Long.parseUnsignedLong(digits, 16, 32, 16)))
        : Optional.empty();
  }

  private ApiError unknownId() {
    return new ApiError(40403, "Schema " + call.path().get(2) + " not found");
  }

  private Stream<Version> users(boolean deleted) {
    return store
        .versions
        .withId(withId().id(), deleted)
        .sorted(Comparator.comparing(Version::subject).thenComparing(Version::number));
  }

  private Object compatibility(Supplier<Stream<Version>> earlier) {
    List<String> problems;
    try {
      problems = subject(2).problems(Draft.of(call.body()), earlier);
    } catch (ApiError invalid) {
      if (!call.has("verbose")) {
        throw invalid;
      }
      problems = List.of(String.valueOf(invalid.getMessage()));
    }
    return call.has("verbose")
        ? Map.of("is_compatible", problems.isEmpty(), "messages", problems)
        : Map.of("is_compatible", problems.isEmpty());
  }

  private ObjectNode describeById() {
    Version any = withId();
    String subject = RestCall.withoutContext(call.value("subject"));
    ObjectNode json =
        describe(
            store
                .versions
                .withId(any.id(), true)
                .filter(each -> each.subject().equals(subject))
                .max(Comparator.comparing(Version::number))
                .orElse(any));
    json.remove("id");
    return call.has("fetchMaxId") ? json.put("maxId", store.ids.last()) : json;
  }

  private ObjectNode describe(Version version) {
    Draft draft = version.schema().draft;
    ObjectNode json =
        Trees.MAPPER
            .createObjectNode()
            .put("subject", version.subject())
            .put("version", version.number())
            .put("id", version.id())
            .put("guid", version.guid().toString())
            .put("schemaType", draft.format().name());
    for (int index = 0; index < draft.references().size(); index++) {
      Version target = version.schema().targets.get(index);
      json.withArrayProperty("references")
          .addObject()
          .put("name", draft.references().get(index).name())
          .put("subject", target.subject())
          .put("version", numberOfReferenced(target));
    }
    Optional.ofNullable(draft.metadata()).ifPresent(each -> json.set("metadata", each.json()));
    return json.put("schema", text(version))
        .put("ts", version.millis())
        .put("deleted", version.deleted());
  }

  private int numberOfReferenced(Version target) {
    // These are the requests by which a deserializer follows references.
    boolean mayBeCached = call.path().get(0).equals("schemas") || call.has("deleted");
    return !store.holds(target) || (mayBeCached && store.retired.hadAnotherInPlaceOf(target))
        ? store.retired.spareNumber(target)
        : target.number();
  }

  private String text(Version version) {
    try {
      return version
          .schema()
          .parsed
          .formatted(call.value("format"))
          .orElse(version.schema().draft.text());
    } catch (IllegalArgumentException e) {
      throw ApiError.invalidSchema(Format.cause(e));
    }
  }
}
