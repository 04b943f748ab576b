package dev.embeddedbroker.internal.report;

import dev.embeddedbroker.internal.cluster.ClusterTopic;
import dev.embeddedbroker.internal.cluster.Partition;
import dev.embeddedbroker.internal.hooks.RegistryHost;
import dev.embeddedbroker.internal.log.Batch;
import dev.embeddedbroker.internal.log.PartitionLog;
import dev.embeddedbroker.internal.shared.text.Words;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import org.apache.kafka.common.record.internal.Record;
import org.jspecify.annotations.Nullable;

/** The last few records of a topic, as text. */
public final class LastRecords {
  public static final int MOST = 10;

  // One more than are shown, which tells whether any are left out.
  private static final int TAKEN = MOST + 1;
  private static final int MOST_BYTES_IN_HEX = 48;
  private static final int MOST_HEADERS = 8;
  private static final int MOST_BYTES = 1024;

  private final @Nullable RegistryHost registry;

  LastRecords(@Nullable RegistryHost registry) {
    this.registry = registry;
  }

  /** Bytes as text, after a remark of ours where the text alone would mislead. */
  public record Content(String remark, String text) {}

  public record Header(String name, Content value) {}

  public record Shown(
      int partition,
      String offset,
      Content key,
      Content value,
      List<Header> headers,
      int furtherHeaders) {}

  private record Stored(Partition partition, Batch batch) {}

  List<Shown> of(ClusterTopic topic) {
    List<Stored> latest = new ArrayList<>();
    for (Partition partition : topic.partitions()) {
      List<Batch> batches = partition.hasLog() ? partition.log().batchesFrom(0) : List.of();
      // Twice as many, as each may be followed by its transaction's marker.
      batches.subList(Math.max(0, batches.size() - 2 * TAKEN), batches.size()).stream()
          .filter(batch -> !batch.isControl())
          .forEach(batch -> latest.add(new Stored(partition, batch)));
    }
    latest.sort(Comparator.comparingLong(stored -> stored.batch.arrival()));
    List<Shown> rows = new ArrayList<>();
    for (int i = latest.size() - 1; i >= 0 && rows.size() < TAKEN; i--) {
      rows.addAll(0, rows(latest.get(i), TAKEN - rows.size()));
    }
    return rows;
  }

  private List<Shown> rows(Stored stored, int most) {
    PartitionLog log = stored.partition.log();
    Batch batch = stored.batch;

    String status =
        log.isCommittedData(batch)
            ? ""
            : log.transactions().isAborted(batch) ? " (aborted)" : " (pending)";
    long first = Math.max(log.startOffset(), batch.lastOffset() + 1 - most);
    List<Shown> rows = new ArrayList<>();
    batch.forEachRecord(
        record -> {
          if (record.offset() >= first) {
            rows.add(
                new Shown(
                    stored.partition.index(),
                    record.offset() + status,
                    decoded(record.key(), header(record, RegistryHost.KEY_ID_HEADER), "no key"),
                    decoded(
                        record.value(), header(record, RegistryHost.VALUE_ID_HEADER), "tombstone"),
                    headers(record),
                    Math.max(0, record.headers().length - MOST_HEADERS)));
          }
        });
    return rows;
  }

  private Content decoded(@Nullable ByteBuffer bytes, byte[] schemaId, String absent) {
    return registry == null || bytes == null
        ? content(bytes, absent)
        : registry
            .decode(
                ByteBuffer.allocate(schemaId.length + bytes.remaining())
                    .put(schemaId)
                    .put(bytes.slice())
                    .flip())
            .map(text -> new Content("", Words.plain(text)))
            .orElseGet(() -> content(bytes, absent));
  }

  private static byte[] header(Record record, String name) {
    return Stream.of(record.headers())
        .filter(header -> header.key().equals(name) && header.value() != null)
        .map(header -> header.value())
        .reduce(new byte[0], (first, last) -> last);
  }

  private static List<Header> headers(Record record) {
    return Stream.of(record.headers())
        .limit(MOST_HEADERS)
        .map(
            header ->
                new Header(
                    Words.plain(header.key()),
                    content(
                        header.value() == null ? null : ByteBuffer.wrap(header.value()),
                        "no value")))
        .toList();
  }

  private static Content content(@Nullable ByteBuffer bytes, String absent) {
    if (bytes == null || !bytes.hasRemaining()) {
      return new Content(bytes == null ? absent : "empty", "");
    }
    int size = bytes.remaining();
    ByteBuffer start = bytes.slice(bytes.position(), Math.min(MOST_BYTES, size));
    CharBuffer chars = CharBuffer.allocate(start.remaining());
    boolean isUtf8 =
        !StandardCharsets.UTF_8.newDecoder().decode(start, chars, size <= MOST_BYTES).isError();
    String text = chars.flip().toString();
    if (isUtf8 && text.indexOf(0) < 0) {
      return new Content("", Words.plain(text));
    }
    byte[] first = new byte[Math.min(MOST_BYTES_IN_HEX, size)];
    bytes.slice().get(first);
    return new Content(
        Words.count(size, "byte") + " in hex:",
        HexFormat.ofDelimiter(" ").formatHex(first) + (first.length < size ? " ..." : ""));
  }
}
