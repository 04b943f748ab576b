package dev.embeddedbroker.internal.group;

import dev.embeddedbroker.internal.protocol.Caller;
import org.jspecify.annotations.Nullable;

/**
 * Who commits offsets.
 *
 * @param generation the generation or member epoch; -1 from a client that is in no group
 */
public record Committer(
    Caller caller,
    String memberId,
    @Nullable String instanceId,
    int generation,
    boolean transactional) {}
