package dev.embeddedbroker.compat.wire;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The lists in which a Kafka that serves many scripts names everything that it has. A script can
 * compare only its own entries there, and those are compared whole.
 */
final class SharedListings {
  private static final Map<String, String> NAME_FIELDS =
      Map.of(
          "METADATA.topics", "name",
          "LIST_GROUPS.groups", "groupId",
          "LIST_TRANSACTIONS.transactionStates", "transactionalId",
          "LIST_CONFIG_RESOURCES.configResources", "resourceName",
          "DESCRIBE_LOG_DIRS.results.topics", "name",
          "ELECT_LEADERS.replicaElectionResults", "topic",
          "DESCRIBE_USER_SCRAM_CREDENTIALS.results", "user");

  private SharedListings() {}

  /** Keeps the entries whose name has the script's prefix, or is a node's id. */
  static Object keepOwn(String path, Object tree, String prefix) {
    if (tree instanceof Map<?, ?> fields) {
      Map<Object, Object> result = new LinkedHashMap<>();
      fields.forEach((name, value) -> result.put(name, keepOwn(path + "." + name, value, prefix)));
      return result;
    }
    if (tree instanceof List<?> items) {
      String field = NAME_FIELDS.get(path);
      return items.stream()
          .filter(item -> field == null || isOwn(((Map<?, ?>) item).get(field).toString(), prefix))
          .map(item -> keepOwn(path, item, prefix))
          .toList();
    }
    return tree;
  }

  private static boolean isOwn(String name, String prefix) {
    return name.contains(prefix) || name.matches("\\d+");
  }
}
