package dev.embeddedbroker.compat.wire;

import dev.embeddedbroker.Api;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.message.ApiMessageType;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.Message;
import org.apache.kafka.common.record.internal.BaseRecords;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.SimpleRecord;
import org.junit.platform.commons.support.ReflectionSupport;

/**
 * Builds a request of any API from its message class, so that one which is added later needs no
 * sample. Each list has one item, and each name points at one topic, group or transactional id.
 */
final class Samples {
  private static final Object NULL = new Object();
  private static final Object EMPTY = new Object();

  private final Map<String, Object> values = new HashMap<>();
  private final TestTopic topic;

  Samples(TestTopic topic, String group, String transactionalId) {
    this.topic = topic;
    put(group, "groupId groupIds groups groupsNames key coordinatorKeys");
    put(transactionalId, "transactionalId transactionalIds");
    put(60_000, "timeoutMs sessionTimeoutMs rebalanceTimeoutMs transactionTimeoutMs");
    put(1 << 20, "maxBytes partitionMaxBytes maxRecords batchSize");
    put(-1, "replicaId timestamp acks");
    put(1, "offset committedOffset startOffset numPartitions replicationFactor mechanism");
    put(2, "resourceType resourceTypeFilter resourceTypes count");
    put(3, "operation permissionType");
    put(4096, "iterations");
    put("retention.ms", "AlterableConfig.name configurationKeys CreatableTopicConfig.name");
    put("1000000000", "value");
    put("consumer", "protocolType");
    put("user", "entityType");
    put("producer_byte_rate", "OpData.key");
    put("User", "principalType ownerPrincipalType");
    put("User:*", "principal");
    put("*", "host");
    put(Uuid.ZERO_UUID, "MetadataRequestTopic.topicId");
    put("member", "memberId");
    put(
        NULL,
        "groupInstanceId instanceId subscribedTopicRegex serverAssignor clusterId principalFilter hostFilter transactionalIdPattern DeleteTopicState.name");
    put(
        EMPTY,
        "assignments topicPartitions forgottenTopicsData statesFilter typesFilter stateFilters producerIdFilters activeTasks standbyTasks warmupTasks");
  }

  /** Sets the fields with these names, each bare or as {@code Class.field}. */
  Samples put(Object value, String fields) {
    Stream.of(fields.split(" ")).forEach(field -> values.put(field, value));
    return this;
  }

  ApiMessage of(Api api) {
    return build(api, Map.of(), new HashSet<>());
  }

  /** The sample, and changed ones: with each list empty or null, and about other resources. */
  List<ApiMessage> variantsOf(Api api, int version) {
    Set<String> lists = new TreeSet<>();
    Set<ApiMessage> variants = new LinkedHashSet<>(List.of(build(api, Map.of(), lists)));
    List<Map<String, Object>> changes = new ArrayList<>();
    lists.forEach(list -> changes.addAll(List.of(Map.of(list, EMPTY), Map.of(list, NULL))));
    changes.add(Map.of("transactionalId", NULL));
    changes.add(Map.of("MetadataRequestTopic.topicId", topic.id()));
    changes.add(Map.of("replicaId", 1));
    changes.add(Map.of("keyType", 1));
    changes.add(
        Map.of(
            "resourceType",
            4,
            "resourceName",
            "0",
            "configurationKeys",
            NULL,
            "AlterableConfig.name",
            "log.retention.ms"));
    changes.add(
        Map.of(
            "resourceType",
            32,
            "resourceName",
            values.get("groupId"),
            "configurationKeys",
            NULL,
            "AlterableConfig.name",
            "consumer.session.timeout.ms",
            "value",
            "50000"));
    changes.forEach(change -> variants.add(build(api, change, new HashSet<>())));
    return variants.stream().filter(variant -> isEncodable(variant, version)).toList();
  }

  private static boolean isEncodable(ApiMessage request, int version) {
    try {
      Messages.frame(request, version, 0, "");
      return true;
    } catch (NullPointerException nullNotAllowed) {
      return false;
    }
  }

  private ApiMessage build(Api api, Map<String, Object> changes, Set<String> lists) {
    Map<String, Object> chosen = new HashMap<>(values);
    chosen.putAll(changes);
    return fill(ApiMessageType.fromApiKey(api.key()).newRequest(), chosen, lists);
  }

  private <T> T fill(T message, Map<String, Object> chosen, Set<String> lists) {
    for (Field field : message.getClass().getDeclaredFields()) {
      if (!Modifier.isStatic(field.getModifiers()) && !Modifier.isPrivate(field.getModifiers())) {
        String path = message.getClass().getSimpleName() + "." + field.getName();
        Object wanted = chosen.getOrDefault(path, chosen.get(field.getName()));
        Object initial = Messages.read(field, message);
        try {
          field.setAccessible(true);
          if (Collection.class.isAssignableFrom(field.getType())) {
            lists.add(path);
            field.set(message, wanted == NULL ? null : list(field, wanted, chosen, lists));
          } else {
            field.set(
                message,
                wanted == NULL ? null : value(field.getType(), wanted, initial, chosen, lists));
          }
        } catch (IllegalAccessException e) {
          throw new IllegalStateException(e);
        }
      }
    }
    return message;
  }

  @SuppressWarnings("unchecked")
  private Object list(Field field, Object wanted, Map<String, Object> chosen, Set<String> lists) {
    boolean plain = field.getType() == List.class;
    Collection<Object> items =
        plain
            ? new ArrayList<>()
            : (Collection<Object>) ReflectionSupport.newInstance(field.getType());
    var generic =
        (ParameterizedType)
            (plain ? field.getGenericType() : field.getType().getGenericSuperclass());
    Class<?> type = (Class<?>) generic.getActualTypeArguments()[0];
    if (wanted != EMPTY) {
      items.add(
          value(
              type,
              wanted,
              Message.class.isAssignableFrom(type) ? ReflectionSupport.newInstance(type) : 0,
              chosen,
              lists));
    }
    return items;
  }

  private Object value(
      Class<?> type, Object wanted, Object initial, Map<String, Object> chosen, Set<String> lists) {
    if (initial instanceof Message nested) {
      return fill(nested, chosen, lists);
    } else if (type == String.class) {
      return wanted instanceof String ? wanted : topic.name();
    } else if (type == Uuid.class) {
      return wanted instanceof Uuid ? wanted : topic.id();
    } else if (type == BaseRecords.class) {
      return MemoryRecords.withRecords(
          Compression.NONE, new SimpleRecord(Wire.BASE_TIME, new byte[1]));
    } else if (type == byte[].class) {
      return wanted instanceof byte[] ? wanted : new byte[1];
    } else if (initial instanceof Number number) {
      return narrow(wanted instanceof Number other ? other : number, type);
    }
    return initial;
  }

  private static Object narrow(Number number, Class<?> type) {
    return switch (type.getSimpleName().toLowerCase(Locale.ROOT)) {
      case "byte" -> (Object) number.byteValue();
      case "short" -> (Object) number.shortValue();
      case "long" -> (Object) number.longValue();
      case "double" -> (Object) 1024.0;
      default -> (Object) number.intValue();
    };
  }
}
