package dev.embeddedbroker.junit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.embeddedbroker.kit.internal.targets.Declaration;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class AttributesTest {
  @EmbeddedBroker
  private static final class Bare {}

  @Test
  void areThoseOfEveryFramework() {
    Map<String, Object> shared =
        new HashMap<>(Declaration.of(Bare.class.getAnnotation(EmbeddedBroker.class)).attributes());
    shared.keySet().removeAll(Set.of("bootstrapServersProperty", "scope", "skipIdleTime"));
    assertThat(shared).containsExactlyInAnyOrderEntriesOf(Declaration.DEFAULTS);
  }
}
