package frozen;

import java.util.Map;
import java.util.function.BooleanSupplier;
import org.apache.camel.CamelContext;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.component.kafka.SeekPolicy;
import org.apache.camel.component.kafka.consumer.errorhandler.KafkaConsumerListener;
import org.apache.camel.impl.DefaultCamelContext;

/** Books a courier for each order, and pauses while the courier's service says that it is down. */
final class Couriers extends RouteBuilder {
  private final String address;
  private final BooleanSupplier healthy;

  private Couriers(String address, BooleanSupplier healthy) {
    this.address = address;
    this.healthy = healthy;
  }

  static CamelContext start(Map<String, Object> config, BooleanSupplier healthy) {
    var context = new DefaultCamelContext();
    try {
      context.addRoutes(new Couriers(Settings.address(config), healthy));
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
    context.start();
    return context;
  }

  @Override
  public void configure() {
    var listener = new KafkaConsumerListener();
    // A repeated booking does no harm, and the other policy would skip orders.
    listener.setSeekPolicy(SeekPolicy.BEGINNING);
    from("kafka:orders?groupId=couriers&autoOffsetReset=earliest&brokers=" + address)
        .pausable(listener, ignored -> healthy.getAsBoolean())
        .to("kafka:bookings?brokers=" + address);
  }
}
