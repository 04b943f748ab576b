package dev.embeddedbroker.internal.fetch;

import dev.embeddedbroker.internal.cluster.Partition;
import dev.embeddedbroker.internal.protocol.Peer;

/** Keeps records from a consumer that it could read, as a quota on its fetches does. */
public interface Horizon {
  Horizon NONE = (peer, partition) -> Long.MAX_VALUE;

  /** The first offset that the peer is not given now. */
  long of(Peer peer, Partition partition);
}
