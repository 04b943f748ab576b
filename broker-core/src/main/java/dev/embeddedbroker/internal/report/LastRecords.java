package dev.embeddedbroker.internal.report;

import dev.embeddedbroker.internal.cluster.ClusterTopic;
import dev.embeddedbroker.internal.cluster.Partition;
import dev.embeddedbroker.internal.log.Batch;
import dev.embeddedbroker.internal.log.PartitionLog;
import dev.embeddedbroker.internal.payload.RegistryHost;
import dev.embeddedbroker.internal.text.Words;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.record.internal.Record;
import org.jspecify.annotations.Nullable;

/** The last few records of a topic, as rows of text. */
public final class LastRecords {
  public static final List<String> COLUMNS =
      List.of("Partition", "Offset", "Key", "Value", "Headers");
  private static final int MOST = 10;
  private static final int MOST_HEADERS = 8;
  private static final int MOST_BYTES = 1024;

  private final @Nullable RegistryHost registry;

  LastRecords(@Nullable RegistryHost registry) {
    this.registry = registry;
  }

  private record Stored(Partition partition, Batch batch) {}

  List<List<String>> of(ClusterTopic topic) {
    List<Stored> latest = new ArrayList<>();
    for (Partition partition : topic.partitions()) {
      List<Batch> batches = partition.hasLog() ? partition.log().batchesFrom(0) : List.of();
      // Twice as many, as each may be followed by its transaction's marker.
      batches.subList(Math.max(0, batches.size() - 2 * MOST), batches.size()).stream()
          .filter(batch -> !batch.isControl())
          .forEach(batch -> latest.add(new Stored(partition, batch)));
    }
    latest.sort(Comparator.comparingLong(stored -> stored.batch.arrival()));
    List<List<String>> rows = new ArrayList<>();
    for (int i = latest.size() - 1; i >= 0 && rows.size() < MOST; i--) {
      rows.addAll(0, rows(latest.get(i), MOST - rows.size()));
    }
    return rows;
  }

  private List<List<String>> rows(Stored stored, int most) {
    PartitionLog log = stored.partition.log();
    Batch batch = stored.batch;
    String partition = String.valueOf(stored.partition.index());
    String status =
        log.isCommittedData(batch)
            ? ""
            : log.transactions().isAborted(batch) ? " (aborted)" : " (pending)";
    long first = Math.max(log.startOffset(), batch.lastOffset() + 1 - most);
    List<List<String>> rows = new ArrayList<>();
    batch.forEachRecord(
        record -> {
          if (record.offset() >= first) {
            rows.add(
                List.of(
                    partition,
                    record.offset() + status,
                    decoded(record.key()),
                    decoded(record.value()),
                    headers(record)));
          }
        });
    return rows;
  }

  private String decoded(@Nullable ByteBuffer bytes) {
    return registry == null || bytes == null
        ? text(bytes)
        : registry.decode(bytes.slice()).map(Words::plain).orElseGet(() -> text(bytes));
  }

  private static String headers(Record record) {
    List<String> headers = new ArrayList<>();
    for (Header header : record.headers()) {
      byte[] value = header.value();
      headers.add(
          Words.plain(header.key()) + "=" + text(value == null ? null : ByteBuffer.wrap(value)));
    }
    return Words.some(headers, MOST_HEADERS);
  }

  private static String text(@Nullable ByteBuffer bytes) {
    return bytes == null
        ? "null"
        : Words.plain(
            StandardCharsets.UTF_8
                .decode(bytes.slice(bytes.position(), Math.min(MOST_BYTES, bytes.remaining())))
                .toString());
  }
}
