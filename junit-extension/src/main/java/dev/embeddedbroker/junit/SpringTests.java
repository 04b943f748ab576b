package dev.embeddedbroker.junit;

import dev.embeddedbroker.junit.internal.spring.SpringContexts;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.platform.commons.support.AnnotationSupport;

/** Recognises Spring by name, so that it is safe to load with no Spring on the class path. */
final class SpringTests {
  private static final String EXTENSION =
      "org.springframework.test.context.junit.jupiter.SpringExtension";
  private static final String EMBEDDED_KAFKA = "org.springframework.kafka.test.EmbeddedKafkaBroker";

  // Each callback of each test asks, and a search of the annotations costs as much as a broker.
  private static final ClassValue<Boolean> REGISTERS_SPRING =
      new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> testClass) {
          return registersSpring(testClass);
        }
      };

  private SpringTests() {}

  /** Whether Spring's extension is registered for this class or for one that encloses it. */
  static boolean runsWithSpring(ExtensionContext context) {
    return context.getTestClass().filter(REGISTERS_SPRING::get).isPresent()
        || context.getParent().filter(SpringTests::runsWithSpring).isPresent();
  }

  /** Whether the test has an application context, and that context has a broker. */
  static boolean contextOwnsBroker(ExtensionContext context) {
    return runsWithSpring(context)
        && SpringContexts.annotationOf(context.getRequiredTestClass(), EmbeddedBroker.class)
            .isPresent();
  }

  static boolean wantsEmbeddedKafka(ParameterContext parameter) {
    return parameter.getParameter().getType().getName().equals(EMBEDDED_KAFKA)
        && InjectionPoint.of(parameter).isUnclaimed();
  }

  private static boolean registersSpring(Class<?> testClass) {
    return Stream.concat(
            AnnotationSupport.findRepeatableAnnotations(testClass, ExtendWith.class).stream()
                .<Class<?>>flatMap(extensions -> Stream.of(extensions.value())),
            AnnotationSupport.findAnnotatedFields(testClass, RegisterExtension.class).stream()
                .map(java.lang.reflect.Field::getType))
        .anyMatch(SpringTests::isSpringExtension);
  }

  private static boolean isSpringExtension(@Nullable Class<?> type) {
    return type != null
        && (type.getName().equals(EXTENSION) || isSpringExtension(type.getSuperclass()));
  }
}
