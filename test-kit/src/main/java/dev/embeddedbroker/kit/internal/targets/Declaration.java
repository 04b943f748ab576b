package dev.embeddedbroker.kit.internal.targets;

import dev.embeddedbroker.SaslMechanism;
import dev.embeddedbroker.internal.hooks.BuilderHooks;
import dev.embeddedbroker.internal.shared.fixture.Fixture;
import dev.embeddedbroker.internal.shared.text.ConfigText;
import dev.embeddedbroker.internal.shared.text.TopicText;
import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * The attributes of an annotation that declares a broker. Each framework has an annotation of its
 * own, and all of them use the same names.
 */
public record Declaration(Map<String, Object> attributes) {
  /** The value of {@code partitions} that leaves the count to {@code num.partitions}. */
  public static final int NUM_PARTITIONS = -1;

  /**
   * The attributes that every framework's annotation has, with their defaults. An annotation cannot
   * inherit, so each repeats them and a test in its module holds it to these.
   */
  public static final Map<String, Object> DEFAULTS =
      Map.ofEntries(
          Map.entry("topics", new String[0]),
          Map.entry("fixtures", new String[0]),
          Map.entry("schemaRegistry", false),
          Map.entry("partitions", NUM_PARTITIONS),
          Map.entry("config", new String[0]),
          Map.entry("configFile", ""),
          Map.entry("nodeConfig", new String[0]),
          Map.entry("port", 0),
          Map.entry("nodes", 1),
          Map.entry("kafkaDefaults", false),
          Map.entry("kafkaVersion", ""),
          Map.entry("seed", 0L),
          Map.entry("tls", false),
          Map.entry("mutualTls", false),
          Map.entry("sasl", new SaslMechanism[0]),
          Map.entry("users", new String[0]),
          Map.entry("enforceAcls", false),
          Map.entry("superUsers", new String[0]));

  public static Declaration of(Annotation annotation) {
    Map<String, Object> attributes = new HashMap<>();
    for (Method attribute : annotation.annotationType().getDeclaredMethods()) {
      try {
        // A coverage agent may add methods of its own.
        if (Modifier.isAbstract(attribute.getModifiers())) {
          attributes.put(attribute.getName(), attribute.invoke(annotation));
        }
      } catch (ReflectiveOperationException e) {
        throw new IllegalStateException(e);
      }
    }
    return new Declaration(attributes);
  }

  public boolean hasPlaceholders() {
    return attributes.values().stream()
        .anyMatch(
            value ->
                value instanceof String[] texts
                    && Stream.of(texts).anyMatch(Declaration::isPlaceholder));
  }

  /** Two placeholders may stand for one topic, as an application's input and output can. */
  public Declaration resolvedBy(UnaryOperator<String> resolver) {
    return withTexts(
        texts -> texts.anyMatch(Declaration::isPlaceholder),
        texts -> texts.map(resolver).distinct());
  }

  /** What is known before an application has started, less the topics and their records. */
  public Declaration needs() {
    Declaration known =
        withTexts(texts -> true, texts -> texts.filter(text -> !isPlaceholder(text)));
    known.attributes.remove("topics");
    known.attributes.remove("fixtures");
    return known;
  }

  public String text(String name) {
    return String.valueOf(attributes.get(name));
  }

  /** The count that the annotation gives, if it gives one. */
  public OptionalInt partitions() {
    int count = (int) value("partitions");
    if (count < 1 && count != NUM_PARTITIONS) {
      throw new IllegalArgumentException("A topic needs at least 1 partition, not " + count);
    }
    return count == NUM_PARTITIONS ? OptionalInt.empty() : OptionalInt.of(count);
  }

  public int partitionsOfATopic() {
    return partitions().orElseGet(() -> TopicText.defaultPartitions(configured().config()));
  }

  public BuilderHooks toBuilder() {
    BuilderHooks builder = configured();
    builder.nodes((int) value("nodes"));
    builder.nodeConfig(texts("nodeConfig"));
    int port = (int) value("port");
    if (port != 0) {
      builder.port(port);
    }
    int partitions = partitionsOfATopic();
    for (String text : texts("topics")) {
      TopicText topic = TopicText.parse(text, partitions);
      builder.topic(topic.name(), topic.partitions());
    }

    if (value("kafkaVersion") instanceof String version && !version.isEmpty()) {
      builder.kafkaVersion(version);
    }
    if (value("seed") instanceof Long seed && seed != 0) {
      builder.seed(seed);
    }
    ifSet("kafkaDefaults", builder::kafkaDefaults);
    for (String text : texts("fixtures")) {
      Map.Entry<String, String> fixture = Fixture.entry(text);
      TestFiles.read(fixture.getValue(), file -> builder.fixture(fixture.getKey(), file));
    }
    ifSet("schemaRegistry", builder::schemaRegistry);
    ifSet("tls", builder::tls);
    ifSet("mutualTls", builder::mutualTls);
    ifSet("enforceAcls", builder::enforceAcls);
    Stream.of((SaslMechanism[]) value("sasl")).forEach(builder::sasl);
    for (String user : texts("users")) {
      int sign = user.indexOf('=');
      if (sign < 0) {
        throw new IllegalArgumentException("Each of the users must be of the form name=password");
      }
      builder.user(user.substring(0, sign).strip(), user.substring(sign + 1));
    }
    Stream.of(texts("superUsers")).forEach(builder::superUser);
    return builder;
  }

  /** It leaves out the other attributes, which can hold passwords. */
  @Override
  public String toString() {
    return "@EmbeddedBroker with the topics " + List.of(texts("topics"));
  }

  private BuilderHooks configured() {
    BuilderHooks builder = BuilderHooks.create();
    String file = String.valueOf(value("configFile"));
    if (!file.isEmpty()) {
      TestFiles.read(file, builder::configFile);
    }
    ConfigText.parse(texts("config")).forEach(builder::config);
    return builder;
  }

  private Declaration withTexts(
      Predicate<Stream<String>> chosen, UnaryOperator<Stream<String>> change) {
    Map<String, Object> changed = new HashMap<>(attributes);
    changed.replaceAll(
        (name, value) ->
            value instanceof String[] texts && chosen.test(Stream.of(texts))
                ? change.apply(Stream.of(texts)).toArray(String[]::new)
                : value);
    return new Declaration(changed);
  }

  private Object value(String name) {
    return attributes.getOrDefault(name, Objects.requireNonNull(DEFAULTS.get(name), name));
  }

  private String[] texts(String name) {
    return (String[]) value(name);
  }

  private void ifSet(String name, Runnable action) {
    if (Boolean.TRUE.equals(value(name))) {
      action.run();
    }
  }

  private static boolean isPlaceholder(String text) {
    return text.contains("${");
  }
}
