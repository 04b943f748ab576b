package dev.embeddedbroker.internal.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.embeddedbroker.internal.loop.Loop;
import dev.embeddedbroker.internal.loop.Port;
import dev.embeddedbroker.internal.time.BrokerTime;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class StandstillInATimerTest {
  @Test
  void doesNotElapse() throws Exception {
    var spec = new BrokerBuilder().checked();
    var loop = new Loop(spec, Port.bindAll(spec.listeners(), ""));
    var elapsed = new CompletableFuture<Long>();
    loop.start();
    try {
      BrokerTime time = loop.call(parts -> parts.domain.time());
      Runnable standsStill =
          () -> {
            long before = time.real().elapsedMillis();
            new CompletableFuture<>().completeOnTimeout("goes on", 2, TimeUnit.SECONDS).join();
            elapsed.complete(time.real().elapsedMillis() - before);
          };
      loop.change(parts -> time.schedule(this, 1, standsStill));
      assertThat(elapsed.get(1, TimeUnit.MINUTES)).isZero();
    } finally {
      loop.close();
    }
  }
}
