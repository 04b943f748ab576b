package dev.embeddedbroker;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.ByteBufUtil;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * Fails a test class once Netty has found a buffer that was never released. It may be an earlier
 * class's.
 */
public final class LeakWatch implements BeforeAllCallback, AfterAllCallback {
  private static final Queue<String> LEAKS = new ConcurrentLinkedQueue<>();

  static void install() {
    ByteBufUtil.setLeakListener((type, records) -> LEAKS.add(type + records));
  }

  static void assertNoLeak() {
    assertThat(LEAKS.poll()).as("A buffer that was never released").isNull();
  }

  @Override
  public void beforeAll(ExtensionContext context) {
    install();
  }

  @Override
  public void afterAll(ExtensionContext context) {
    assertNoLeak();
  }
}
