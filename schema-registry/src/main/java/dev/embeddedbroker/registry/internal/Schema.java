package dev.embeddedbroker.registry.internal;

import dev.embeddedbroker.registry.internal.format.ParsedSchema;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.UUID;

/** A valid schema. It is no record, whose hash would follow every way through its references. */
final class Schema {
  /** Has the text that is stored. */
  final Draft draft;

  final ParsedSchema parsed;

  /** What the draft's references named when it was sent, in their order. */
  final List<Version> targets;

  /** Equal for two schemas if, their references apart, a look-up of one can find the other. */
  final UUID likeness;

  Schema(Draft draft, ParsedSchema parsed, List<Version> targets) {
    this.draft = draft;
    this.parsed = parsed;
    this.targets = targets;
    likeness =
        UUID.nameUUIDFromBytes(
            (draft.format() + parsed.likeness() + draft.metadataOrEmpty().withoutVersion().json())
                .getBytes(StandardCharsets.UTF_8));
  }

  boolean isSameAs(Schema other) {
    return draft.equals(other.draft) && hasReferencesOf(other);
  }

  /** A version's number may have stood for another schema in an earlier test. */
  boolean hasReferencesOf(Schema other) {
    return draft.references().equals(other.draft.references())
        && targetIds().equals(other.targetIds());
  }

  private List<Integer> targetIds() {
    return targets.stream().map(Version::id).toList();
  }
}
