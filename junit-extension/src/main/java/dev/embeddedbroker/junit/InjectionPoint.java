package dev.embeddedbroker.junit;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.kit.internal.clients.ClientRequest;
import java.lang.annotation.Annotation;
import java.lang.reflect.Field;
import java.lang.reflect.Parameter;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.platform.commons.support.AnnotationSupport;

/** A field or parameter that may want a broker or a client. */
record InjectionPoint(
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

  static InjectionPoint of(ParameterContext context) {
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

  boolean isOurs() {
    return request.isPresent() || ((isBroker() || isClient()) && isUnclaimed());
  }

  /** Another annotation, such as {@code @Mock} or {@code @Autowired}, makes it somebody else's. */
  boolean isUnclaimed() {
    return annotations.stream()
        .allMatch(each -> NULLNESS.contains(each.annotationType().getSimpleName()));
  }

  ClientRequest toRequest(UnaryOperator<String> placeholders) {
    return new ClientRequest(
        name,
        type,
        genericType instanceof ParameterizedType client
            ? List.of(client.getActualTypeArguments())
            : List.of(),
        request.stream().flatMap(asked -> Stream.of(asked.config())).map(placeholders).toList(),
        request.map(InjectClient::user).map(placeholders).orElse(""),
        request.<Class<?>>map(InjectClient::keySerde).orElse(void.class),
        request.<Class<?>>map(InjectClient::valueSerde).orElse(void.class));
  }

  boolean isBroker() {
    return type == Broker.class;
  }

  boolean isClient() {
    return CLIENTS.contains(type.getName());
  }
}
