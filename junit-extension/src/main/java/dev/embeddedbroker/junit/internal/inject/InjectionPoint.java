package dev.embeddedbroker.junit.internal.inject;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.InjectClient;
import java.lang.annotation.Annotation;
import java.lang.reflect.Field;
import java.lang.reflect.Parameter;
import java.lang.reflect.Type;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.platform.commons.support.AnnotationSupport;

/** A field or parameter that may want a broker or a client. */
public record InjectionPoint(
    String name,
    Class<?> type,
    Type genericType,
    Optional<InjectClient> request,
    List<Annotation> annotations) {
  /** By name, so that a test that only takes a broker needs no kafka-clients. */
  private static final Set<String> CLIENTS =
      Set.of(
          "org.apache.kafka.clients.admin.Admin",
          "org.apache.kafka.clients.admin.AdminClient",
          "org.apache.kafka.clients.producer.Producer",
          "org.apache.kafka.clients.producer.KafkaProducer",
          "org.apache.kafka.clients.consumer.Consumer",
          "org.apache.kafka.clients.consumer.KafkaConsumer");

  private static final Set<String> NULLNESS = Set.of("Nullable", "NonNull", "Nonnull", "NotNull");

  public static InjectionPoint of(ParameterContext context) {
    Parameter parameter = context.getParameter();
    var executable = context.getDeclaringExecutable();
    String owner = executable.getDeclaringClass().getSimpleName();
    String name =
        "Parameter "
            + (context.getIndex() + 1)
            + " of "
            + (executable instanceof java.lang.reflect.Method
                ? owner + "." + executable.getName()
                : "the constructor of " + owner);
    return new InjectionPoint(
        name,
        parameter.getType(),
        parameter.getParameterizedType(),
        context.findAnnotation(InjectClient.class),
        List.of(parameter.getAnnotations()));
  }

  static InjectionPoint of(Field field) {
    return new InjectionPoint(
        "Field " + field.getDeclaringClass().getSimpleName() + "." + field.getName(),
        field.getType(),
        field.getGenericType(),
        AnnotationSupport.findAnnotation(field, InjectClient.class),
        List.of(field.getAnnotations()));
  }

  public boolean isOurs() {
    return request.isPresent() || ((isBroker() || isClient()) && isUnclaimed());
  }

  /** Another annotation, such as {@code @Mock} or {@code @Autowired}, makes it somebody else's. */
  public boolean isUnclaimed() {
    return annotations.stream()
        .allMatch(each -> NULLNESS.contains(each.annotationType().getSimpleName()));
  }

  boolean isBroker() {
    return type == Broker.class;
  }

  boolean isClient() {
    return CLIENTS.contains(type.getName());
  }
}
