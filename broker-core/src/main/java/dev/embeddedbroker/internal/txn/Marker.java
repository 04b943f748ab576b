package dev.embeddedbroker.internal.txn;

import dev.embeddedbroker.internal.log.TransactionEnd;

/** The control record that ends a producer's transaction in a partition. */
public record Marker(
    ProducerEpoch producer,
    TransactionEnd end,
    int coordinatorEpoch,
    TransactionProtocol protocol) {}
