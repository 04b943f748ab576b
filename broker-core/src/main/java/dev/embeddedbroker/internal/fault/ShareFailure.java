package dev.embeddedbroker.internal.fault;

import dev.embeddedbroker.Api;
import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.PartitionId;
import dev.embeddedbroker.internal.api.Domain;
import dev.embeddedbroker.internal.group.epoch.PartitionKey;
import dev.embeddedbroker.internal.group.epoch.TopicDescriber;
import dev.embeddedbroker.internal.protocol.Peer;
import java.util.Set;

/** Fails the selected partitions of a ShareFetch or a ShareAcknowledge. */
final class ShareFailure {
  private ShareFailure() {}

  /** Returns false if the error is not one that such a request carries per partition. */
  static boolean strike(Passage passage, Rule rule, ErrorCode error) {
    Api api = passage.call().api();
    if ((api != Api.SHARE_FETCH && api != Api.SHARE_ACKNOWLEDGE)
        || CarriedErrors.SHARE_SESSION.contains(error)) {
      return false;
    }
    Domain domain = passage.stage().domain();
    Set<PartitionId> chosen = passage.partitionsFor(rule);
    Set<PartitionKey> keys = new TopicDescriber(domain.cluster()).keysOf(chosen);
    if (api == Api.SHARE_ACKNOWLEDGE || error == ErrorCode.INVALID_RECORD_STATE) {
      ShareCommit commit = ShareCommit.of(passage);
      keys.removeIf(key -> commit == null || !commit.partitions().contains(key));
      if (!keys.isEmpty()) {
        passage.hitBy(rule);
        ShareCommit.fail(passage, keys, error);
      }
    } else if (!keys.isEmpty() && passage.response() == null) {
      // Records that were acquired and then cut from the response would stay locked.
      Peer peer = passage.call().caller().peer();
      passage.hitBy(rule);
      domain.shareFetches().impose(peer, keys, error);
      passage.take(
          chosen,
          served -> {
            domain.shareFetches().takeImposed(peer);
            return served;
          });
      passage.hurry();
    }
    return true;
  }
}
