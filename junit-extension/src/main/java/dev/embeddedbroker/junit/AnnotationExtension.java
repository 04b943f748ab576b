package dev.embeddedbroker.junit;

import dev.embeddedbroker.junit.EmbeddedBroker.Scope;
import dev.embeddedbroker.junit.internal.targets.Declaration;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Method;
import java.util.Optional;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.platform.commons.support.AnnotationSupport;

/** The extension behind {@link EmbeddedBroker}. */
final class AnnotationExtension extends BrokerCallbacks {
  @Override
  Optional<Site> site(ExtensionContext context) {
    return nearest(context);
  }

  @Override
  boolean injects(ExtensionContext context) {
    return nearest(context).isPresent();
  }

  static Optional<Site> nearest(ExtensionContext context) {
    Optional<ExtensionContext> parent = context.getParent();
    Optional<AnnotatedElement> element = context.getElement();
    // The invocations of a parameterized class or method repeat their parent's element.
    if (element.isPresent() && !element.equals(parent.flatMap(ExtensionContext::getElement))) {
      Optional<EmbeddedBroker> found =
          AnnotationSupport.findAnnotation(element, EmbeddedBroker.class);
      if (found.isPresent()) {
        return Optional.of(siteOf(found.get(), element.get(), context));
      }
    }
    return parent.flatMap(AnnotationExtension::nearest);
  }

  private static Site siteOf(
      EmbeddedBroker annotation, AnnotatedElement element, ExtensionContext context) {
    String name = "@EmbeddedBroker on " + context.getRequiredTestClass().getSimpleName();
    if (element instanceof Method method) {
      name += "." + method.getName();
      if (annotation.scope() == Scope.CLASS) {
        throw new ExtensionConfigurationException(
            name + " has the scope CLASS, so it belongs on the class");
      }
    }
    return new Site(name, () -> Declaration.of(annotation), annotation.scope(), context);
  }
}
