package dev.embeddedbroker.junit;

import dev.embeddedbroker.junit.internal.spring.BrokerCustomizer;
import dev.embeddedbroker.junit.internal.spring.SpringContexts;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.test.context.ContextConfigurationAttributes;
import org.springframework.test.context.ContextCustomizer;
import org.springframework.test.context.ContextCustomizerFactory;

/** Spring finds this in {@code spring.factories} and asks it about every test class. */
final class BrokerCustomizerFactory implements ContextCustomizerFactory {
  @Override
  public @Nullable ContextCustomizer createContextCustomizer(
      Class<?> testClass, List<ContextConfigurationAttributes> configuration) {
    return SpringContexts.annotationOf(testClass, EmbeddedBroker.class)
        .map(BrokerCustomizer::new)
        .orElse(null);
  }
}
