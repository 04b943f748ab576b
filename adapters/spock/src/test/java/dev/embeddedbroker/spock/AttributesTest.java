package dev.embeddedbroker.spock;

import static org.assertj.core.api.Assertions.assertThat;

import dev.embeddedbroker.kit.internal.targets.Declaration;
import org.junit.jupiter.api.Test;

class AttributesTest {
  @EmbeddedBroker
  private static final class Bare {}

  @Test
  void areThoseOfEveryFramework() {
    assertThat(Declaration.of(Bare.class.getAnnotation(EmbeddedBroker.class)).attributes())
        .containsExactlyInAnyOrderEntriesOf(Declaration.DEFAULTS);
  }
}
