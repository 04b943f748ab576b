package frozen;

import java.util.Map;
import org.apache.camel.CamelContext;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.impl.DefaultCamelContext;

/** Forwards each order to another topic. A failed write is tried until it succeeds. */
final class Forwarding extends RouteBuilder {
  private final String address;

  private Forwarding(String address) {
    this.address = address;
  }

  static CamelContext start(Map<String, Object> config) {
    var context = new DefaultCamelContext();
    try {
      context.addRoutes(new Forwarding(Settings.address(config)));
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
    context.start();
    return context;
  }

  @Override
  public void configure() {
    errorHandler(defaultErrorHandler().maximumRedeliveries(-1));
    from("kafka:orders?groupId=forwarding&autoOffsetReset=earliest&brokers=" + address)
        .to("kafka:forwarded?brokers=" + address);
  }
}
