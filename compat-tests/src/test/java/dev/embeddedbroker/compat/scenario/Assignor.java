package dev.embeddedbroker.compat.scenario;

import org.apache.kafka.clients.consumer.CooperativeStickyAssignor;
import org.apache.kafka.clients.consumer.RangeAssignor;
import org.apache.kafka.clients.consumer.RoundRobinAssignor;
import org.apache.kafka.clients.consumer.StickyAssignor;

/** An assignor, and with it the group protocol that has it. */
enum Assignor {
  RANGE("classic", "partition.assignment.strategy", RangeAssignor.class.getName()),
  ROUND_ROBIN("classic", "partition.assignment.strategy", RoundRobinAssignor.class.getName()),
  STICKY("classic", "partition.assignment.strategy", StickyAssignor.class.getName()),
  COOPERATIVE_STICKY(
      "classic", "partition.assignment.strategy", CooperativeStickyAssignor.class.getName()),
  SERVER_UNIFORM("consumer", "group.remote.assignor", "uniform"),
  SERVER_RANGE("consumer", "group.remote.assignor", "range");

  final String protocol;
  final String setting;
  final String value;

  Assignor(String protocol, String setting, String value) {
    this.protocol = protocol;
    this.setting = setting;
    this.value = value;
  }

  boolean isClassic() {
    return protocol.equals("classic");
  }
}
