package frozen;

import java.nio.file.Path;
import java.util.Map;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.component.kafka.KafkaConstants;
import org.apache.camel.component.kafka.consumer.DefaultKafkaManualCommitFactory;
import org.apache.camel.component.kafka.consumer.KafkaManualCommit;
import org.apache.camel.impl.DefaultCamelContext;
import org.apache.camel.support.processor.state.FileStateRepository;

/** Declares each order, and then keeps its offset in a file. A failed write is tried again. */
final class Customs extends RouteBuilder {
  private final String address;

  private Customs(String address) {
    this.address = address;
  }

  static CamelContext start(Map<String, Object> config, Path offsets) {
    var context = new DefaultCamelContext();
    context.getRegistry().bind("commits", new DefaultKafkaManualCommitFactory());
    var repository = FileStateRepository.fileStateRepository(offsets.toFile());
    context.getRegistry().bind("offsets", repository);
    try {
      context.addRoutes(new Customs(Settings.address(config)));
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
    context.start();
    return context;
  }

  @Override
  public void configure() {
    errorHandler(defaultErrorHandler().maximumRedeliveries(-1));
    from("kafka:orders?groupId=customs&autoOffsetReset=earliest&offsetRepository=#offsets"
            + "&autoCommitEnable=false&allowManualCommit=true&kafkaManualCommitFactory=#commits"
            + "&brokers="
            + address)
        .to("kafka:declarations?brokers=" + address)
        .process(Customs::commit);
  }

  private static void commit(Exchange order) {
    order.getMessage().getHeader(KafkaConstants.MANUAL_COMMIT, KafkaManualCommit.class).commit();
  }
}
