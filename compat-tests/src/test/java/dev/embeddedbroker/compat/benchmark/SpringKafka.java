package dev.embeddedbroker.compat.benchmark;

import java.util.Map;

/** Spring's embedded Kafka. Only the benchmark profile has it, so it is reached by reflection. */
final class SpringKafka implements Contender.Started {
  private final Class<?> type =
      Class.forName("org.springframework.kafka.test.EmbeddedKafkaKraftBroker");
  private final Object broker;

  SpringKafka(int partitions) throws ReflectiveOperationException {
    broker =
        type.getConstructor(int.class, int.class, String[].class)
            .newInstance(1, partitions, new String[] {Contender.TOPIC});
    type.getMethod("brokerProperties", Map.class).invoke(broker, Contender.kafkaSettings());
    type.getMethod("afterPropertiesSet").invoke(broker);
  }

  @Override
  public String bootstrapServers() throws ReflectiveOperationException {
    return (String) type.getMethod("getBrokersAsString").invoke(broker);
  }

  @Override
  public void stop() throws ReflectiveOperationException {
    type.getMethod("destroy").invoke(broker);
  }
}
