package dev.embeddedbroker.compat.benchmark;

import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.common.config.ConfigResource;

/** Gives a group the same timers on both brokers. */
final class GroupTimers {
  private GroupTimers() {}

  static void setHeartbeat(String address, String groupId, int millis) throws Exception {
    var change =
        new AlterConfigOp(
            new ConfigEntry("consumer.heartbeat.interval.ms", Integer.toString(millis)),
            AlterConfigOp.OpType.SET);
    try (Admin admin = Admin.create(Map.of("bootstrap.servers", address))) {
      admin
          .incrementalAlterConfigs(
              Map.of(new ConfigResource(ConfigResource.Type.GROUP, groupId), List.of(change)))
          .all()
          .get();
    }
  }
}
