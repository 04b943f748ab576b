package dev.embeddedbroker.registry.internal;

import dev.embeddedbroker.internal.shared.text.Words;
import dev.embeddedbroker.registry.internal.format.Format;
import dev.embeddedbroker.registry.internal.format.Format.Purpose;
import dev.embeddedbroker.registry.internal.format.ParsedSchema;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Registers, finds and checks schemas under one subject.
 *
 * @param normalise whether the request asks for it
 */
record Subject(Store store, String name, boolean normalise) {
  /** As an id or a version's number, this leaves the choice to the registry. */
  static final int ANY = 0;

  /**
   * The number {@link Versions#LATEST} makes the schema the latest, even if it was there before.
   */
  Version register(Draft draft, int id, int number) {
    if (name.matches("(?s)|__GLOBAL|__EMPTY|:\\..*")
        || name.chars().anyMatch(Character::isISOControl)) {
      throw new ApiError(
          42208,
          "The subject '"
              + Words.plain(name)
              + "' is not valid."
              + (name.startsWith(":.") ? " This registry has only the default context" : ""));
    }
    Optional<Version> known =
        draft.text().isBlank() || config().addsMetadata()
            ? Optional.empty()
            : existing(parse(draft, Purpose.LOOK_UP), id, number);
    if (known.isPresent()) {
      return known.get();
    }
    requireMode(id);
    Schema schema =
        parse(
            imports() ? draft : completed(draft, number),
            id == ANY ? purposeOfNew() : Purpose.LOOK_UP);
    return existing(schema, id, number)
        .filter(any -> number == ANY)
        .orElseGet(() -> add(schema, id, number));
  }

  /** Does for a client what it would have done if it had not cached the id. */
  void reuse(int id) {
    store
        .retired
        .take(name, id)
        .map(Version::schema)
        .filter(schema -> existing(schema, ANY, ANY).isEmpty())
        .ifPresent(
            schema -> {
              schema.targets.forEach(
                  each -> new Subject(store, each.subject(), false).reuse(each.id()));
              requireMode(ANY);
              add(schema, ANY, ANY);
            });
  }

  Version lookUp(Draft draft, boolean deleted) {
    if (draft.text().isBlank()) {
      throw store.versions.orNoSubject(name, deleted, ApiError.noSchema());
    }
    Schema sent = parse(draft, Purpose.LOOK_UP);
    return store
        .versions
        .foundBy(name, sent, deleted)
        .or(
            () ->
                store.versions.foundBy(
                    name,
                    new Schema(withInherited(sent.draft), sent.parsed, sent.targets),
                    deleted))
        // So a deserializer learns the version of a schema whose id its writer had cached.
        .or(() -> deleted ? store.retired.foundBy(name, sent) : Optional.empty())
        .orElseThrow(() -> store.versions.orNoSubject(name, deleted, ApiError.noSchema()));
  }

  /** Takes the versions with the latest first. */
  List<String> problems(Draft draft, Supplier<Stream<Version>> earlier) {
    return new Compatibility(config(), parse(draft, purposeOfNew())).problems(earlier);
  }

  private Optional<Version> existing(Schema sent, int id, int number) {
    return (number == ANY
            ? store.versions.foundBy(name, sent, false)
            : store.versions.find(name, number, false).filter(found -> found.isFoundBy(sent)))
        .filter(found -> found.id() == id || (id == ANY && number <= ANY));
  }

  private Version add(Schema schema, int id, int number) {
    List<String> problems =
        imports()
            ? List.of()
            : new Compatibility(config(), schema)
                .problems(() -> store.versions.latestFirst(name, false));
    if (!problems.isEmpty()) {
      throw new ApiError(
          409,
          "Schema being registered is incompatible with an earlier schema for subject \""
              + name
              + "\", details: ["
              + Words.some(problems, 20)
              + ", compatibility: "
              + config().level()
              + "]");
    }
    if (number > ANY
        && (imports() ? store.versions.find(name, number, false).isPresent() : number != next())) {
      throw ApiError.invalidSchema("version " + number + " cannot be added to '" + name + "'");
    }
    if (store.versions.withId(id, true).anyMatch(holder -> !holder.schema().isSameAs(schema))) {
      throw ApiError.notPermitted("Overwrite new schema with id " + id + " is not permitted.");
    }
    UUID guid = store.ids.guidFor(schema);
    Version version =
        new Version(
            name,
            number > ANY ? number : next(),
            id == ANY ? store.ids.idFor(guid) : id,
            guid,
            schema,
            System.currentTimeMillis(),
            false);
    store.put(version);
    // The schema's own soft-deleted versions give way to the new one.
    store.versions.like(version).stream()
        .filter(
            each -> each.deleted() && each.id() == version.id() && each.number() < version.number())
        .filter(each -> store.versions.referencing(each, true).findAny().isEmpty())
        .forEach(store::remove);
    return version;
  }

  /** With what it takes from the version before, and from the config. */
  private Draft completed(Draft sent, int number) {
    Draft draft =
        withInherited(
            sent.text().isBlank()
                ? latest().map(each -> each.with(sent.metadata())).orElse(sent)
                : sent);
    return number != ANY || draft.property(Metadata.VERSION) != null
        ? draft.with(draft.metadataOrEmpty().withVersion(next()))
        : draft;
  }

  private Draft withInherited(Draft draft) {
    return draft.with(
        config()
            .applyTo(
                Optional.ofNullable(draft.metadata())
                    .or(() -> latest().map(Draft::metadata))
                    .orElse(null)));
  }

  private Schema parse(Draft draft, Purpose purpose) {
    if (draft.text().isBlank()) {
      throw ApiError.invalidSchema("the field \"schema\" is missing or empty");
    }
    boolean normalised = normalise || config().normalises();
    List<Map.Entry<String, Version>> targets = new ArrayList<>();
    Map<String, ParsedSchema> resolved = new LinkedHashMap<>();
    for (Draft.Reference each : draft.references()) {
      Version target = target(each, draft.format(), purpose);
      targets.add(Map.entry(each.name(), target));
      resolved.putIfAbsent(each.name(), target.schema().parsed);
    }
    if (normalised) {
      targets =
          targets.stream()
              .distinct()
              .sorted(
                  Map.Entry.comparingByValue(
                      Comparator.comparing(Version::subject).thenComparing(Version::number)))
              .toList();
    }
    try {
      ParsedSchema parsed = draft.format().parse(draft.text(), resolved, purpose);
      if (config().validatesFields() && !imports()) {
        parsed.validateFields();
      }
      String text = normalised ? parsed.normalised() : parsed.text();
      if (normalised) {
        parsed = draft.format().parse(text, resolved, purpose);
      }
      List<Draft.Reference> references =
          targets.stream()
              .map(
                  each ->
                      new Draft.Reference(
                          each.getKey(), each.getValue().subject(), each.getValue().number()))
              .toList();
      return new Schema(
          new Draft(draft.format(), text, references, draft.metadata()),
          parsed,
          targets.stream().map(Map.Entry::getValue).toList());
    } catch (IllegalArgumentException e) {
      throw ApiError.invalidSchema(e.getMessage());
    }
  }

  private Version target(Draft.Reference reference, Format format, Purpose purpose) {
    boolean deleted = purpose == Purpose.LOOK_UP && reference.version() != Versions.LATEST;
    return store
        .referenced(reference.subject(), reference.version(), deleted)
        .filter(found -> found.schema().draft.format() == format)
        .orElseThrow(
            () ->
                ApiError.invalidSchema(
                    "its reference \""
                        + reference.name()
                        + "\" names version "
                        + reference.version()
                        + " of '"
                        + reference.subject()
                        + "', and there is no such "
                        + format
                        + " schema"));
  }

  private void requireMode(int id) {
    store.requireWritable(name);
    if (imports() == (id == ANY)) {
      throw ApiError.notPermitted(
          "Subject " + name + " is not in " + (imports() ? "read-write" : "import") + " mode");
    }
  }

  private Optional<Draft> latest() {
    return store.versions.find(name, Versions.LATEST, false).map(each -> each.schema().draft);
  }

  private int next() {
    return store
        .versions
        .find(name, Versions.LATEST, true)
        .map(each -> each.number() + 1)
        .orElse(1);
  }

  private Purpose purposeOfNew() {
    return config().validatesNewSchemas() ? Purpose.REGISTER : Purpose.LOOK_UP;
  }

  private boolean imports() {
    return store.mode.inForce(name) == Store.Mode.IMPORT;
  }

  private Config config() {
    return store.config.inForce(name);
  }
}
