package dev.embeddedbroker.internal.group.share;

/**
 * What a member asks of one partition.
 *
 * @param batchSize about how many offsets it wants in each acquired range
 * @param exact whether {@code maxRecords} holds inside a batch too (KIP-1206)
 * @param oversizeFirst whether the first batch goes out even if it is over {@code maxBytes}
 */
public record AcquireRequest(
    String memberId,
    long maxRecords,
    int batchSize,
    boolean exact,
    int maxBytes,
    boolean oversizeFirst) {}
