package frozen;

import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.component.kafka.KafkaConstants;
import org.apache.camel.component.kafka.consumer.DefaultKafkaManualCommitFactory;
import org.apache.camel.component.kafka.consumer.KafkaManualCommit;
import org.apache.camel.impl.DefaultCamelContext;

/** Prints a label for each order, and then commits the order. A failed order is tried again. */
final class Labels extends RouteBuilder {
  private final String address;
  private final UnaryOperator<String> printer;

  private Labels(String address, UnaryOperator<String> printer) {
    this.address = address;
    this.printer = printer;
  }

  static CamelContext start(Map<String, Object> config, UnaryOperator<String> printer) {
    var context = new DefaultCamelContext();
    context.getRegistry().bind("commits", new DefaultKafkaManualCommitFactory());
    try {
      context.addRoutes(new Labels(Settings.address(config), printer));
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
    context.start();
    return context;
  }

  @Override
  public void configure() {
    from("kafka:orders?groupId=labels&autoOffsetReset=earliest&breakOnFirstError=true"
            + "&autoCommitEnable=false&allowManualCommit=true&kafkaManualCommitFactory=#commits"
            + "&brokers="
            + address)
        .setBody(order -> printer.apply(order.getMessage().getBody(String.class)))
        .to("kafka:labels?brokers=" + address)
        .process(Labels::commit);
  }

  private static void commit(Exchange order) {
    order.getMessage().getHeader(KafkaConstants.MANUAL_COMMIT, KafkaManualCommit.class).commit();
  }
}
