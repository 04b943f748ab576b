package frozen;

import java.util.Map;
import org.apache.camel.CamelContext;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.component.kafka.KafkaConstants;
import org.apache.camel.impl.DefaultCamelContext;
import org.apache.camel.processor.idempotent.kafka.KafkaIdempotentRepository;

/** Writes a mail for each order, but never a second. A topic keeps the orders that it has seen. */
final class Mailing extends RouteBuilder {
  private final String address;

  private Mailing(String address) {
    this.address = address;
  }

  static CamelContext start(Map<String, Object> config) {
    var context = new DefaultCamelContext();
    try {
      context.addRoutes(new Mailing(Settings.address(config)));
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
    context.start();
    return context;
  }

  @Override
  public void configure() {
    from("kafka:orders?groupId=mailing&autoOffsetReset=earliest&brokers=" + address)
        .idempotentConsumer(
            header(KafkaConstants.KEY), new KafkaIdempotentRepository("seen", address))
        .removeOnFailure(false)
        .to("kafka:mails?brokers=" + address);
  }
}
