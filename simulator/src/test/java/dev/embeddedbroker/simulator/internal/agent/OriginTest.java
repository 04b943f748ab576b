package dev.embeddedbroker.simulator.internal.agent;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OriginTest {
  @ParameterizedTest
  @CsvSource({
    "/builds/jars/org/slf4j/slf4j-api/2.0.17/slf4j-api-2.0.17.jar, true",
    "/m/io/netty/netty-epoll/4.2/netty-epoll-4.2-linux-x86_64.jar, true",
    "/shop/orders/target/orders-1.0.jar, false",
    "/shop/orders/target/classes/, false",
    "/orders.jar, false",
    "orders.jar, false"
  })
  void aRepositoryIsKnownByItsLayoutWhereverItLies(String path, boolean expected) {
    assertThat(Origin.isLaidOutByMaven(path)).isEqualTo(expected);
  }
}
