package dev.embeddedbroker.compat.wire;

import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.protocol.Errors;

/**
 * Renames what two correct brokers need not share, and sorts the {@link Unordered} lists. Ids are
 * numbered as they appear, so equal ids stay equal. A port is named for the node that listens on
 * it, and a time by the {@link RunClock}.
 */
final class Normaliser {
  private static final Pattern JAVA_UUID =
      Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");
  private static final Pattern KAFKA_UUID =
      Pattern.compile("(?<![\\w-])[\\w-]{21}[AQgw](?![\\w-])");
  private static final Pattern PRODUCER_IN_TEXT =
      Pattern.compile("(?i)((?:producer ?id|producer|pid)[ =:]+)(\\d+)");
  private static final Pattern MILLIS_IN_TEXT = Pattern.compile("\\b\\d{13}\\b");
  private static final Set<String> RANDOM_TEXT = Set.of("clusterId", "tokenId", "hmac");
  private static final Pattern SCRAM_SIGNATURE = Pattern.compile("v=[A-Za-z0-9+/]+=*");
  private static final String SHARED_PARTITIONS =
      "SHARE_GROUP_HEARTBEAT.assignment.topicPartitions.partitions";

  private final String prefix;
  private final List<Integer> ports;
  private final RunClock clock = new RunClock(System::currentTimeMillis);
  private final Map<String, Map<String, Integer>> numbers = new HashMap<>();
  private boolean previewing;
  private boolean renamesSharedPartitions;

  /** The ports are those of the nodes, in the order of their ids. */
  Normaliser(String prefix, List<Integer> ports) {
    this.prefix = prefix;
    this.ports = ports;
  }

  void renameSharedPartitions() {
    renamesSharedPartitions = true;
  }

  /** The path names the tree, such as {@code METADATA.topics}. All scalars become strings. */
  Object apply(String path, Object tree) {
    if (tree instanceof Map<?, ?> fields) {
      Map<String, Object> result = new LinkedHashMap<>();
      fields.forEach(
          (name, value) ->
              result.put(
                  name.toString(),
                  isUnsetProducerId(fields, name) ? "0" : apply(path + "." + name, value)));
      return result;
    }
    if (tree instanceof List<?> items) {
      return (Unordered.includes(path) ? sorted(path, items) : items)
          .stream().map(item -> apply(path, item)).toList();
    }
    if (renamesSharedPartitions && path.equals(SHARED_PARTITIONS)) {
      return rename("partition", tree.toString());
    }
    return scalar(path.substring(path.lastIndexOf('.') + 1), tree);
  }

  // An entry that failed keeps the default of 0, which must not be taken for the first producer.
  private static boolean isUnsetProducerId(Map<?, ?> fields, Object name) {
    return name.equals("producerId")
        && fields.get(name).equals(0L)
        && fields.get("errorCode") instanceof Short code
        && code != 0;
  }

  // An id that is new must not get its number before its list is in order.
  private List<?> sorted(String path, List<?> items) {
    boolean outer = previewing;
    previewing = true;
    Map<Object, String> keys = new IdentityHashMap<>();
    items.forEach(item -> keys.put(item, apply(path, item).toString()));
    previewing = outer;
    return items.stream().sorted(Comparator.comparing(keys::get)).toList();
  }

  private String scalar(String field, Object value) {
    if (value instanceof Uuid id) {
      return id.equals(Uuid.ZERO_UUID) ? "<no id>" : rename("id", id.toString());
    } else if (value instanceof String text) {
      return '"' + text(field, text) + '"';
    } else if (value instanceof Number number && !(value instanceof Double)) {
      return number(field, number.longValue());
    }
    return String.valueOf(value);
  }

  private String number(String field, long value) {
    if (field.toLowerCase(Locale.ROOT).endsWith("producerid") && value >= 0) {
      return rename("producer", Long.toString(value));
    } else if (field.equals("sessionId") && value != 0) {
      return rename("session", Long.toString(value));
    } else if (field.equals("metadataHash") && value != 0) {
      return rename("hash of topic ids", Long.toString(value));
    } else if (field.equals("port") && ports.contains((int) value)) {
      return "<port of node " + ports.indexOf((int) value) + ">";
    } else if (field.equals("throttleTimeMs")) {
      return clock.countdown(value);
    } else if (field.endsWith("rrorCode") && Errors.forCode((short) value).code() == value) {
      return Errors.forCode((short) value).name();
    }
    return clock.time(value);
  }

  private String text(String field, String value) {
    if (!value.isEmpty() && RANDOM_TEXT.contains(field)) {
      return rename(field, value);
    } else if (field.equals("authBytes") && SCRAM_SIGNATURE.matcher(value).matches()) {
      return rename("signature", value);
    } else if (field.equals("host") && Set.of("localhost", "127.0.0.1").contains(value)) {
      return "<host>";
    }
    String text = prefix.isEmpty() ? value : value.replace(prefix, Transcript.OWN);
    text = JAVA_UUID.matcher(text).replaceAll(id -> rename("id", id.group()));
    text =
        KAFKA_UUID
            .matcher(text)
            .replaceAll(
                id ->
                    field.equals("memberId")
                            || numbers.getOrDefault("id", Map.of()).containsKey(id.group())
                        ? rename("id", id.group())
                        : id.group());
    text =
        PRODUCER_IN_TEXT
            .matcher(text)
            .replaceAll(id -> id.group(1) + rename("producer", id.group(2)));
    return MILLIS_IN_TEXT
        .matcher(text)
        .replaceAll(millis -> clock.time(Long.parseLong(millis.group())));
  }

  private String rename(String kind, String id) {
    Map<String, Integer> known = numbers.computeIfAbsent(kind, key -> new HashMap<>());
    if (!previewing) {
      known.putIfAbsent(id, known.size() + 1);
    }
    return "<" + kind + " " + known.getOrDefault(id, 0) + ">";
  }
}
