package dev.embeddedbroker.internal.hooks;

import dev.embeddedbroker.PartitionId;

/**
 * A consumer asked for the end of a partition on which its group had no commit, although the group
 * had begun to read further back.
 *
 * @param until the offset that it was given
 */
public record SkippedRecords(String group, PartitionId partition, long from, long until) {}
