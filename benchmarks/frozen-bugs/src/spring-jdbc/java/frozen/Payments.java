package frozen;

import java.util.Map;
import javax.sql.DataSource;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.kafka.core.DefaultKafkaConsumerFactory;
import org.springframework.kafka.core.DefaultKafkaProducerFactory;
import org.springframework.kafka.core.KafkaTemplate;
import org.springframework.kafka.listener.ContainerProperties;
import org.springframework.kafka.listener.KafkaMessageListenerContainer;
import org.springframework.kafka.listener.MessageListener;
import org.springframework.kafka.listener.SeekToCurrentErrorHandler;
import org.springframework.transaction.support.TransactionTemplate;
import org.springframework.util.backoff.FixedBackOff;

/**
 * Stores a payment for each order, and sends its receipt in a Kafka transaction that follows the
 * database's. A failed order is tried again.
 */
final class Payments implements AutoCloseable {
  private final JdbcTemplate jdbc;
  private final TransactionTemplate transactions;
  private final DefaultKafkaProducerFactory<String, String> producers;
  private final KafkaTemplate<String, String> template;
  private final KafkaMessageListenerContainer<String, String> container;

  Payments(Map<String, Object> config, DataSource database) {
    jdbc = new JdbcTemplate(database);
    jdbc.execute("create table if not exists payments (id varchar primary key, item varchar)");
    transactions = new TransactionTemplate(new DataSourceTransactionManager(database));
    producers =
        new DefaultKafkaProducerFactory<>(
            Settings.producer(config), new StringSerializer(), new StringSerializer());
    producers.setTransactionIdPrefix("payments-");
    template = new KafkaTemplate<>(producers);
    var properties = new ContainerProperties("orders");
    properties.setMessageListener((MessageListener<String, String>) this::pay);
    var consumers =
        new DefaultKafkaConsumerFactory<>(
            Settings.consumer(config), new StringDeserializer(), new StringDeserializer());
    container = new KafkaMessageListenerContainer<>(consumers, properties);
    container.setErrorHandler(new SeekToCurrentErrorHandler(new FixedBackOff()));
    container.start();
  }

  private void pay(ConsumerRecord<String, String> order) {
    transactions.executeWithoutResult(
        status -> {
          jdbc.update("merge into payments values (?, ?)", order.key(), order.value());
          template.send("receipts", order.key(), order.value());
        });
  }

  @Override
  public void close() {
    container.stop();
    producers.destroy();
  }
}
