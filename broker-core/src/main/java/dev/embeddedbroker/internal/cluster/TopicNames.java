package dev.embeddedbroker.internal.cluster;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.protocol.Refusal;
import dev.embeddedbroker.internal.shared.text.TopicText;

/** Kafka's rules for the name of a topic. */
public final class TopicNames {
  /** The log of Kafka's controllers, which is not a topic that clients can use. */
  public static final String METADATA_LOG = "__cluster_metadata";

  private TopicNames() {}

  public static Refusal reserved() {
    return new Refusal(
        ErrorCode.INVALID_REQUEST,
        "Creation of internal topic " + METADATA_LOG + " is prohibited.");
  }

  /** Kafka's metrics write a dot as an underscore, so no two topics may share this name. */
  public static String metricName(String name) {
    return name.replace('.', '_');
  }

  /** Refuses a name with Kafka's own explanation. */
  public static void check(String name) {
    if (!TopicText.isValidName(name)) {
      org.apache.kafka.common.internals.Topic.validate(
          name,
          "Topic name",
          message -> {
            throw new Refusal(ErrorCode.INVALID_TOPIC_EXCEPTION, message);
          });
    }
  }
}
