package dev.embeddedbroker.search.internal.trace;

import java.io.Serializable;

/**
 * A consumer asked for the end of a partition on which its group had no commit.
 *
 * @param from where the group had begun to read
 * @param until the offset that it was given
 */
public record Skip(String group, String topic, int partition, long from, long until, long atMillis)
    implements Serializable {}
