package dev.embeddedbroker.kit;

import dev.embeddedbroker.NewRecord;
import dev.embeddedbroker.StoredRecord;
import dev.embeddedbroker.Topic;
import dev.embeddedbroker.internal.shared.text.Words;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.serialization.Deserializer;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;
import org.jspecify.annotations.Nullable;

/**
 * A view of a {@link Topic} through your own serdes, with its waits and assertions. The serdes get
 * each record's headers, and run on the calling thread. Configure and close them yourself. A record
 * that cannot be decoded fails the call with an {@link AssertionError} that names it.
 *
 * <pre>{@code
 * var orders = TypedTopic.of(broker.topic("orders"), Serdes.String(), orderSerde);
 * orders.send("42", new Order("tea"));
 * }</pre>
 */
public final class TypedTopic<K, V> {
  private static final int SHOWN = 5;

  private final Topic topic;
  private final Serde<K> keys;
  private final Serde<V> values;

  private TypedTopic(Topic topic, Serde<K> keys, Serde<V> values) {
    this.topic = Objects.requireNonNull(topic, "The topic");
    this.keys = Objects.requireNonNull(keys, "The serde for keys");
    this.values = Objects.requireNonNull(values, "The serde for values");
  }

  /** Returns a view that reads and sends. */
  public static <K, V> TypedTopic<K, V> of(Topic topic, Serde<K> keys, Serde<V> values) {
    return new TypedTopic<>(topic, keys, values);
  }

  /** Returns a view that only reads. */
  public static <K, V> TypedTopic<K, V> reading(
      Topic topic, Deserializer<K> keys, Deserializer<V> values) {
    return of(
        topic,
        Serdes.serdeFrom(TypedTopic::cannotSend, keys),
        Serdes.serdeFrom(TypedTopic::cannotSend, values));
  }

  /** As {@link Topic#send(String, String)}. */
  public StoredRecord send(@Nullable K key, @Nullable V value) {
    return send(record(key, value));
  }

  /** Sends what {@link #record} has made. */
  public StoredRecord send(NewRecord record) {
    return topic.send(record);
  }

  /** Encodes a record, to which you can add headers, a partition or a timestamp. */
  public NewRecord record(@Nullable K key, @Nullable V value) {
    RecordHeaders headers = new RecordHeaders();
    NewRecord record =
        NewRecord.of(
            keys.serializer().serialize(topic.name(), headers, key),
            values.serializer().serialize(topic.name(), headers, value));
    for (var header : headers) {
      record = record.withHeader(header.key(), header.value());
    }
    return record;
  }

  /** As {@link Topic#records()}. */
  public List<TypedRecord<K, V>> records() {
    return decode(topic.records());
  }

  /** Returns the values of {@link #records()}, without tombstones. */
  public List<V> values() {
    return records().stream().map(TypedRecord::value).filter(Objects::nonNull).toList();
  }

  /** As {@link Topic#awaitRecords(int)}. */
  public List<TypedRecord<K, V>> awaitRecords(int count) {
    return decode(topic.awaitRecords(count));
  }

  /** As {@link Topic#awaitRecords(int, Duration)}. */
  public List<TypedRecord<K, V>> awaitRecords(int count, Duration timeout) {
    return decode(topic.awaitRecords(count, timeout));
  }

  /** As {@link Topic#awaitRecords(int, Predicate)}. */
  public List<TypedRecord<K, V>> awaitRecords(
      int count, Predicate<? super TypedRecord<K, V>> matching) {
    return await(matching, test -> topic.awaitRecords(count, test));
  }

  /** As {@link Topic#awaitRecords(int, Predicate, Duration)}. */
  public List<TypedRecord<K, V>> awaitRecords(
      int count, Predicate<? super TypedRecord<K, V>> matching, Duration timeout) {
    return await(matching, test -> topic.awaitRecords(count, test, timeout));
  }

  /** As {@link Topic#awaitRecord(Predicate)}. */
  public TypedRecord<K, V> awaitRecord(Predicate<? super TypedRecord<K, V>> matching) {
    return await(matching, test -> List.of(topic.awaitRecord(test))).get(0);
  }

  /** As {@link Topic#awaitRecord(Predicate, Duration)}. */
  public TypedRecord<K, V> awaitRecord(
      Predicate<? super TypedRecord<K, V>> matching, Duration timeout) {
    return await(matching, test -> List.of(topic.awaitRecord(test, timeout))).get(0);
  }

  /** Waits for a value that matches, and returns the first. Tombstones are passed over. */
  public V awaitValue(Predicate<? super V> matching) {
    return awaitRecord(withValue(matching)).value();
  }

  /** As {@link #awaitValue(Predicate)}, with a time-out of your own. */
  public V awaitValue(Predicate<? super V> matching, Duration timeout) {
    return awaitRecord(withValue(matching), timeout).value();
  }

  /** As {@link Topic#assertStaysEmpty()}. */
  public void assertStaysEmpty() {
    topic.assertStaysEmpty();
  }

  /** As {@link Topic#assertNeverReceives}. */
  public void assertNeverReceives(Predicate<? super TypedRecord<K, V>> unwanted) {
    topic.assertNeverReceives(stored -> unwanted.test(decode(stored)));
  }

  /** As {@link Topic#includingUncommitted()}. */
  public TypedTopic<K, V> includingUncommitted() {
    return of(topic.includingUncommitted(), keys, values);
  }

  @Override
  public String toString() {
    return topic.toString();
  }

  private Predicate<TypedRecord<K, V>> withValue(Predicate<? super V> matching) {
    return record -> record.value() != null && matching.test(record.value());
  }

  private List<TypedRecord<K, V>> await(
      Predicate<? super TypedRecord<K, V>> matching,
      Function<Predicate<StoredRecord>, List<StoredRecord>> wait) {
    Map<StoredRecord, TypedRecord<K, V>> matches = new IdentityHashMap<>();
    ArrayDeque<TypedRecord<K, V>> others = new ArrayDeque<>();
    AtomicBoolean inUsersCode = new AtomicBoolean();
    try {
      return wait
          .apply(
              stored -> {
                inUsersCode.set(true);
                TypedRecord<K, V> record = decode(stored);
                boolean wanted = matching.test(record);
                inUsersCode.set(false);
                if (wanted) {
                  matches.put(stored, record);
                } else if (others.add(record) && others.size() > SHOWN) {
                  others.remove();
                }
                return wanted;
              })
          .stream()
          .map(matches::get)
          .toList();
    } catch (AssertionError failure) {
      if (inUsersCode.get() || others.isEmpty()) {
        throw failure;
      }
      throw new AssertionError(
          failure.getMessage()
              + "\nDecoded, the last that did not match are "
              + others.stream().map(each -> Words.plain(each.toString())).toList(),
          failure.getCause());
    }
  }

  private List<TypedRecord<K, V>> decode(List<StoredRecord> stored) {
    return stored.stream().map(this::decode).toList();
  }

  @SuppressWarnings("NullAway") // As in Kafka's own records, a missing key or value is null.
  private TypedRecord<K, V> decode(StoredRecord stored) {
    RecordHeaders headers = new RecordHeaders();
    stored.headers().forEach(header -> headers.add(header.name(), header.value()));
    return new TypedRecord<>(
        decode("key", stored, stored.key(), keys.deserializer(), headers),
        decode("value", stored, stored.value(), values.deserializer(), headers),
        stored);
  }

  private static <T> @Nullable T decode(
      String part,
      StoredRecord stored,
      byte @Nullable [] bytes,
      Deserializer<T> deserializer,
      RecordHeaders headers) {
    try {
      return bytes == null ? null : deserializer.deserialize(stored.topic(), headers, bytes);
    } catch (RuntimeException e) {
      throw new AssertionError(
          "Cannot decode the "
              + part
              + " at offset "
              + stored.offset()
              + " of partition "
              + stored.partition()
              + " of "
              + Words.quoted(stored.topic())
              + ": "
              + Words.plain(e.toString())
              + "\nThe record is "
              + Words.plain(stored.toString()),
          e);
    }
  }

  private static byte[] cannotSend(String name, @Nullable Object data) {
    throw new IllegalStateException(
        "This view of "
            + Words.quoted(name)
            + " only reads. To send, make one from serdes with TypedTopic.of");
  }
}
