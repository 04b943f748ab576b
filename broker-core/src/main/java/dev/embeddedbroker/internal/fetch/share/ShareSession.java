package dev.embeddedbroker.internal.fetch.share;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.group.epoch.PartitionKey;
import dev.embeddedbroker.internal.protocol.Peer;
import dev.embeddedbroker.internal.protocol.Refusal;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/** The partitions that one member fetches from one node. Its locks there end with it. */
final class ShareSession {
  static final int OPEN = 0;
  static final int CLOSE = -1;

  final Key key;
  final Peer peer;

  /** By partition, the name of its topic; empty if that was unknown when it was added. */
  final Map<PartitionKey, String> partitions = new LinkedHashMap<>();

  /** The partitions that the next response must mention even if it has nothing for them. */
  final Set<PartitionKey> unreported = new HashSet<>();

  private int nextEpoch = 1;

  ShareSession(Key key, Peer peer) {
    this.key = key;
    this.peer = peer;
  }

  int nextEpoch() {
    return nextEpoch;
  }

  void advance(int epoch) {
    if (epoch != nextEpoch) {
      throw new Refusal(ErrorCode.INVALID_SHARE_SESSION_EPOCH);
    }
    nextEpoch = epoch == Integer.MAX_VALUE ? 1 : epoch + 1;
  }

  record Key(int nodeId, String groupId, String memberId) {}
}
