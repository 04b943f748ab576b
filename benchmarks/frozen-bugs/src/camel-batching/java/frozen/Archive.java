package frozen;

import java.util.Map;
import org.apache.camel.CamelContext;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.impl.DefaultCamelContext;

/** Copies orders to an archive in batches. A failed write is tried again. */
final class Archive extends RouteBuilder {
  private final String address;

  private Archive(String address) {
    this.address = address;
  }

  static CamelContext start(Map<String, Object> config) {
    var context = new DefaultCamelContext();
    try {
      context.addRoutes(new Archive(Settings.address(config)));
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
    context.start();
    return context;
  }

  @Override
  public void configure() {
    errorHandler(defaultErrorHandler().maximumRedeliveries(-1));
    from("kafka:orders?groupId=archive&autoOffsetReset=earliest&batching=true&maxPollRecords=500"
            + "&brokers="
            + address)
        .to("kafka:archive?brokers=" + address);
  }
}
