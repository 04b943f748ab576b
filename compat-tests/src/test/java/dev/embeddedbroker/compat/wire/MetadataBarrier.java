package dev.embeddedbroker.compat.wire;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.UUID;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.message.DescribeConfigsRequestData;
import org.apache.kafka.common.message.DescribeConfigsResponseData;
import org.apache.kafka.common.message.IncrementalAlterConfigsRequestData;
import org.apache.kafka.common.message.IncrementalAlterConfigsResponseData;

/**
 * A node of Kafka shows a change of metadata before it has told its coordinators. It handles one
 * change at a time, so they have been told once it shows a later one.
 */
final class MetadataBarrier {
  private static final String CONFIG = "consumer.session.timeout.ms";
  private static final String VALUE = "45001";

  private MetadataBarrier() {}

  /** Changes the config of a group that no script knows, and waits until each node shows it. */
  static void pass(List<Link> nodes) {
    String group = "barrier-" + UUID.randomUUID();
    byte type = ConfigResource.Type.GROUP.id();
    var change =
        new IncrementalAlterConfigsRequestData.AlterConfigsResource()
            .setResourceType(type)
            .setResourceName(group);
    change
        .configs()
        .add(
            new IncrementalAlterConfigsRequestData.AlterableConfig()
                .setName(CONFIG)
                .setValue(VALUE));
    var alter = new IncrementalAlterConfigsRequestData();
    alter.resources().add(change);
    IncrementalAlterConfigsResponseData altered =
        nodes.get(0).quietly(alter, Advertised.highest(alter));
    assertThat(altered.responses().get(0).errorCode()).as("%s", altered).isZero();

    var describe =
        new DescribeConfigsRequestData()
            .setResources(
                List.of(
                    new DescribeConfigsRequestData.DescribeConfigsResource()
                        .setResourceType(type)
                        .setResourceName(group)
                        .setConfigurationKeys(List.of(CONFIG))));
    for (Link node : nodes) {
      node.settle(
          describe,
          (DescribeConfigsResponseData response) ->
              response.results().get(0).configs().stream()
                  .anyMatch(config -> VALUE.equals(config.value())));
    }
  }
}
