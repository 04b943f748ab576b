package dev.embeddedbroker.registry.internal;

import java.util.List;

/** Deletes a subject or one of its versions, softly or for good. */
record Deletion(Store store, String subject, boolean permanent) {
  int ofVersion(int number) {
    Version version = store.versions.get(subject, number, permanent || number != Versions.LATEST);
    if (version.deleted() != permanent) {
      throw new ApiError(
          permanent ? 40407 : 40406,
          "Subject '" + subject + "' Version " + version.number() + whyNot());
    }
    requireUnreferenced(
        version, store.versions.referencing(version, permanent).findAny().isEmpty());
    return delete(List.of(version)).get(0);
  }

  List<Integer> ofSubject() {
    if (store.versions.find(subject, Versions.LATEST, true).isEmpty()) {
      throw ApiError.noSubject(subject);
    }
    if (store.versions.find(subject, Versions.LATEST, false).isEmpty() != permanent) {
      throw new ApiError(permanent ? 40405 : 40404, "Subject '" + subject + "'" + whyNot());
    }
    List<Version> chosen = store.versions.of(subject, permanent).toList();
    for (Version each : chosen) {
      requireUnreferenced(
          each,
          store
              .versions
              .referencing(each, permanent)
              .allMatch(user -> user.subject().equals(subject)));
    }
    return delete(chosen);
  }

  private List<Integer> delete(List<Version> chosen) {
    store.requireWritable(subject);
    chosen.forEach(permanent ? store::remove : each -> store.put(each.softDeleted()));
    if (store.versions.find(subject, Versions.LATEST, true).isEmpty()) {
      store.config.clear(subject);
      store.mode.clear(subject);
    }
    return chosen.stream().map(Version::number).toList();
  }

  private void requireUnreferenced(Version version, boolean holds) {
    if (!holds) {
      throw new ApiError(
          42206,
          "One or more references exist to version " + version.number() + " of '" + subject + "'");
    }
  }

  private String whyNot() {
    return permanent
        ? " was not deleted first before being permanently deleted"
        : " was soft deleted. Set permanent=true to delete permanently";
  }
}
