package frozen;

import java.util.Map;
import org.apache.camel.CamelContext;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.component.kafka.KafkaConstants;
import org.apache.camel.impl.DefaultCamelContext;
import org.apache.camel.processor.idempotent.kafka.KafkaIdempotentRepository;

/** Grants at most one reward for an order. Its instances share a topic of the orders seen. */
final class Rewarding extends RouteBuilder {
  private final String address;

  private Rewarding(String address) {
    this.address = address;
  }

  static CamelContext start(Map<String, Object> config) {
    var context = new DefaultCamelContext();
    try {
      context.addRoutes(new Rewarding(Settings.address(config)));
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
    context.start();
    return context;
  }

  @Override
  public void configure() {
    from("kafka:orders?groupId=rewarding&autoOffsetReset=earliest&brokers=" + address)
        .idempotentConsumer(
            header(KafkaConstants.KEY), new KafkaIdempotentRepository("seen", address))
        .removeOnFailure(false)
        .to("kafka:rewards?brokers=" + address);
  }
}
