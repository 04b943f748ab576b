package dev.embeddedbroker.internal.group.epoch;

import org.jspecify.annotations.Nullable;

/** A member of a group whose members each have an epoch of their own. */
public interface EpochMember {
  String id();

  @Nullable String instanceId();

  int epoch();

  /** Whether it speaks the classic protocol, as a member of a consumer group may. */
  default boolean isClassic() {
    return false;
  }
}
