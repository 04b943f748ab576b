package bugs;

import dev.embeddedbroker.Application;
import dev.embeddedbroker.Broker;
import java.util.function.BiConsumer;
import org.apache.camel.Exchange;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.component.kafka.KafkaConstants;
import org.apache.camel.impl.DefaultCamelContext;

final class Routes {
  private Routes() {}

  static Application start(Broker broker, String options, BiConsumer<Exchange, Shop> handler) {
    return broker.application(
        address -> {
          Shop shop = new Shop(address);
          String orders =
              "kafka:orders?brokers=%s&groupId=%s&autoOffsetReset=earliest%s"
                  .formatted(address.get("bootstrap.servers"), Shop.GROUP, options);
          DefaultCamelContext camel = new DefaultCamelContext();
          try {
            RouteBuilder.addRoutes(
                camel, routes -> routes.from(orders).process(order -> handler.accept(order, shop)));
          } catch (Exception e) {
            throw new IllegalStateException(e);
          }
          camel.start();
          return () -> {
            camel.stop();
            shop.close();
          };
        });
  }

  static String keyOf(Exchange order) {
    return order.getIn().getHeader(KafkaConstants.KEY, String.class);
  }
}
