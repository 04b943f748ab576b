package dev.embeddedbroker.internal.group;

import org.apache.kafka.common.Uuid;

/**
 * One commit.
 *
 * @param expiresAt the time that an old client asked for, or -1 for the broker's retention
 */
public record CommittedOffset(
    long offset,
    int leaderEpoch,
    String metadata,
    long committedAt,
    long expiresAt,
    Uuid topicId) {}
