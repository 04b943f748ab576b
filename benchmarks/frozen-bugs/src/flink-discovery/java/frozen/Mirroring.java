package frozen;

import java.util.Map;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.serialization.SimpleStringSchema;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.connector.base.DeliveryGuarantee;
import org.apache.flink.connector.kafka.sink.KafkaRecordSerializationSchema;
import org.apache.flink.connector.kafka.sink.KafkaSink;
import org.apache.flink.connector.kafka.source.KafkaSource;
import org.apache.flink.connector.kafka.source.enumerator.initializer.OffsetsInitializer;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.kafka.clients.consumer.OffsetResetStrategy;

/** Copies each click. It has no state, so it resumes from the offsets that a checkpoint commits. */
final class Mirroring implements AutoCloseable {
  private final JobClient job;

  Mirroring(Map<String, Object> config) {
    var settings = new Configuration();
    settings.setString("execution.checkpointing.interval", "10 s");
    var flink = StreamExecutionEnvironment.createLocalEnvironment(1, settings);
    flink
        .fromSource(source(config), WatermarkStrategy.noWatermarks(), "clicks")
        .sinkTo(sink(config));
    try {
      job = flink.executeAsync("mirroring");
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
  }

  private static KafkaSource<String> source(Map<String, Object> config) {
    return KafkaSource.<String>builder()
        .setBootstrapServers(Settings.address(config))
        .setGroupId("mirroring")
        .setTopics("clicks")
        .setStartingOffsets(OffsetsInitializer.committedOffsets(OffsetResetStrategy.EARLIEST))
        .setValueOnlyDeserializer(new SimpleStringSchema())
        .build();
  }

  private static KafkaSink<String> sink(Map<String, Object> config) {
    return KafkaSink.<String>builder()
        .setBootstrapServers(Settings.address(config))
        .setDeliveryGuarantee(DeliveryGuarantee.AT_LEAST_ONCE)
        .setRecordSerializer(
            KafkaRecordSerializationSchema.<String>builder()
                .setTopic("copies")
                .setValueSerializationSchema(new SimpleStringSchema())
                .build())
        .build();
  }

  @Override
  public void close() throws Exception {
    job.cancel().get();
    // A job that was cancelled has no result, so this ends with an exception.
    job.getJobExecutionResult().handle((result, cancelled) -> result).get();
  }
}
