package dev.embeddedbroker.registry.internal;

import java.util.UUID;

/**
 * A schema under a subject. A soft delete only marks it.
 *
 * @param millis when it was registered
 */
record Version(
    String subject, int number, int id, UUID guid, Schema schema, long millis, boolean deleted) {
  Version softDeleted() {
    return new Version(subject, number, id, guid, schema, millis, true);
  }

  /** Whether a client that sends this schema means this version. */
  boolean isFoundBy(Schema sent) {
    String wanted = sent.draft.property(Metadata.VERSION);
    String own = schema.draft.property(Metadata.VERSION);
    return sent.likeness.equals(schema.likeness)
        && (sent.targets.isEmpty() || sent.hasReferencesOf(schema))
        && (wanted == null || wanted.equals(own == null ? String.valueOf(number) : own));
  }
}
