package dev.embeddedbroker.compat.wire;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.compat.support.RealKafka;
import java.io.IOException;
import java.net.Socket;
import java.util.Map;

/** A real Kafka and its embedded counterpart. This is the plain pair; subclasses are others. */
class Brokers {
  private RealKafka real;

  /** Called once. What it starts ends with the JVM. */
  RealKafka startReal() {
    return RealKafka.shared();
  }

  /** Called for each run of a script. */
  Broker.Builder embedded() {
    Broker.Builder builder = Broker.builder();
    RealKafka.SETTINGS.forEach(builder::config);
    return builder;
  }

  /** The listener of real Kafka that scripts connect to. */
  String listener() {
    return RealKafka.PLAINTEXT;
  }

  /** Override it for TLS. */
  Socket open(String host, int port) throws IOException {
    return new Socket(host, port);
  }

  /** Prepares each connection but those of {@link Wire#connectBare}. Override it for SASL. */
  void logIn(Link link) {}

  final synchronized RealKafka real() {
    if (real == null) {
      real = startReal();
    }
    return real;
  }

  /** The plain pair, but with none of the shorter waits. */
  static final class KafkaDefaults extends Brokers {
    @Override
    Broker.Builder embedded() {
      return super.embedded().kafkaDefaults();
    }
  }

  /**
   * Nodes 0, 1 and 2. Kafka places replicas at random, so give topics an assignment. A few other
   * configs are not the defaults here, which saves starting a Kafka for them.
   */
  static final class ThreeNodes extends Brokers {
    private static final Map<String, String> OVERRIDES =
        Map.of(
            "auto.leader.rebalance.enable",
            "false",
            "auto.create.topics.enable",
            "false",
            "broker.rack",
            "rack",
            "group.max.size",
            "2",
            "offsets.topic.num.partitions",
            "3",
            "transaction.state.log.num.partitions",
            "3",
            "share.coordinator.state.topic.num.partitions",
            "3");

    @Override
    RealKafka startReal() {
      return RealKafka.startCluster(3, OVERRIDES);
    }

    @Override
    Broker.Builder embedded() {
      Broker.Builder builder = super.embedded().nodes(3);
      RealKafka.internalTopicsFor(3).forEach(builder::config);
      OVERRIDES.forEach(builder::config);
      return builder;
    }
  }
}
