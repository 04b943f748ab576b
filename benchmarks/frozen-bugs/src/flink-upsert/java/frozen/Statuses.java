package frozen;

import java.util.Map;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.table.api.TableEnvironment;

/**
 * Keeps a table with the status of each order, in SQL, with the sink's buffer on. It has no state,
 * so it resumes from the offsets that a checkpoint commits.
 */
final class Statuses implements AutoCloseable {
  // The rows carry an event time, without which the faulty release cannot buffer them at all.
  private static final String SOURCE =
      """
      CREATE TABLE orders (
        id STRING,
        item STRING,
        placed TIMESTAMP_LTZ(3) METADATA FROM 'timestamp',
        WATERMARK FOR placed AS placed
      ) WITH (
        'connector' = 'kafka',
        'topic' = 'orders',
        'properties.bootstrap.servers' = '%s',
        'properties.group.id' = 'statuses',
        'properties.auto.offset.reset' = 'earliest',
        'key.format' = 'raw',
        'key.fields' = 'id',
        'value.format' = 'raw',
        'value.fields-include' = 'EXCEPT_KEY')
      """;
  private static final String SINK =
      """
      CREATE TABLE statuses (
        id STRING,
        status STRING,
        since TIMESTAMP_LTZ(3),
        PRIMARY KEY (id) NOT ENFORCED
      ) WITH (
        'connector' = 'upsert-kafka',
        'topic' = 'statuses',
        'properties.bootstrap.servers' = '%s',
        'key.format' = 'raw',
        'value.format' = 'json',
        'value.fields-include' = 'EXCEPT_KEY',
        'sink.buffer-flush.max-rows' = '1000',
        'sink.buffer-flush.interval' = '1 s')
      """;

  private final JobClient job;

  Statuses(Map<String, Object> config) {
    var settings = new Configuration();
    settings.setString("execution.checkpointing.interval", "10 s");
    settings.setString("parallelism.default", "1");
    var tables = TableEnvironment.create(settings);
    tables.executeSql(SOURCE.formatted(Settings.address(config)));
    tables.executeSql(SINK.formatted(Settings.address(config)));
    job =
        tables
            .executeSql(
                "INSERT INTO statuses SELECT id, 'waiting for ' || item, placed FROM orders")
            .getJobClient()
            .orElseThrow();
  }

  @Override
  public void close() throws Exception {
    job.cancel().get();
    // A job that was cancelled has no result, so this ends with an exception.
    job.getJobExecutionResult().handle((result, cancelled) -> result).get();
  }
}
