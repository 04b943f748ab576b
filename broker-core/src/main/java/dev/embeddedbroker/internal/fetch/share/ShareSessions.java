package dev.embeddedbroker.internal.fetch.share;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.group.Groups;
import dev.embeddedbroker.internal.group.epoch.PartitionKey;
import dev.embeddedbroker.internal.group.share.ShareGroup;
import dev.embeddedbroker.internal.group.share.ShareGroups;
import dev.embeddedbroker.internal.group.share.SharePartition;
import dev.embeddedbroker.internal.protocol.Peer;
import dev.embeddedbroker.internal.protocol.Refusal;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The share sessions of all nodes. One ends when its member says so, or with its connection. */
final class ShareSessions {
  private final Map<ShareSession.Key, ShareSession> sessions = new HashMap<>();
  private final Map<Peer, Set<String>> groupsByPeer = new HashMap<>();
  private final Groups groups;

  ShareSessions(Groups groups) {
    this.groups = groups;
  }

  @Nullable ShareSession find(ShareSession.Key key) {
    return sessions.get(key);
  }

  Set<String> clientsOf(int nodeId) {
    return sessions.values().stream()
        .filter(session -> session.key.nodeId() == nodeId)
        .map(session -> session.peer.clientId())
        .filter(id -> !id.isEmpty())
        .collect(Collectors.toSet());
  }

  ShareSession require(ShareSession.Key key) {
    ShareSession session = sessions.get(key);
    if (session == null) {
      throw new Refusal(ErrorCode.SHARE_SESSION_NOT_FOUND);
    }
    return session;
  }

  /** A session that this one replaces leaves its locks to it. */
  ShareSession open(ShareSession.Key key, Peer peer) {
    sessions.remove(key);
    int limit = groups.configs().broker().getInt("group.share.max.share.sessions");
    if (sessions.size() >= limit
        && sessions.keySet().stream().filter(other -> other.nodeId() == key.nodeId()).count()
            >= limit) {
      throw new Refusal(ErrorCode.SHARE_SESSION_LIMIT_REACHED);
    }
    ShareSession session = new ShareSession(key, peer);
    sessions.put(key, session);
    boolean isFirst = !groupsByPeer.containsKey(peer);
    groupsByPeer.computeIfAbsent(peer, absent -> new HashSet<>()).add(key.groupId());
    if (isFirst) {
      peer.whenClosed(() -> disconnected(peer));
    }
    return session;
  }

  void close(ShareSession session) {
    ShareSession.Key key = session.key;
    sessions.remove(key);
    for (PartitionKey each : session.partitions.keySet()) {
      SharePartition partition = ShareGroups.partitionOf(groups, key.groupId(), each);
      if (partition != null && partition.isLoadedOn(key.nodeId())) {
        partition.releaseAllOf(key.memberId());
      }
    }
  }

  private void disconnected(Peer peer) {
    sessions.values().stream()
        .filter(session -> session.peer.equals(peer))
        .toList()
        .forEach(this::close);
    int nodeId = peer.nodeId();
    for (String groupId : Objects.requireNonNull(groupsByPeer.remove(peer))) {
      boolean inUse =
          sessions.keySet().stream()
              .anyMatch(key -> key.nodeId() == nodeId && key.groupId().equals(groupId));
      if (!inUse && groups.find(groupId) instanceof ShareGroup group) {
        group.partitions().stream()
            .filter(partition -> partition.isLoadedOn(nodeId))
            .forEach(SharePartition::unload);
      }
    }
  }
}
