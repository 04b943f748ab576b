package dev.embeddedbroker.kit.internal.shared;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.StoredRecord;
import dev.embeddedbroker.StoredRecord.Header;
import dev.embeddedbroker.internal.hooks.RegistryHost;
import dev.embeddedbroker.internal.hooks.TestHooks;
import dev.embeddedbroker.internal.shared.text.Words;
import java.nio.ByteBuffer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Ends a registry's subjects with the test or class that registered them. */
public final class SchemaScopes {
  // After the topic comes "key", "value" or the name of a record's type.
  private static final Pattern SUBJECT_OF_A_TOPIC = Pattern.compile("([\\w.-]{1,249})-([\\w.]+)");

  private SchemaScopes() {}

  /** Returns what puts the subjects back as they are now. */
  public static Runnable begin(Broker broker) {
    return TestHooks.of(broker).registry().map(RegistryHost::checkpoint).orElse(() -> {});
  }

  /**
   * A serializer that an earlier test has used does not register its schema again, so it escapes
   * the check that it would meet if this test ran alone. This makes that check for it.
   */
  public static void checkCachedSchemas(Broker broker) {
    TestHooks hooks = TestHooks.of(broker);
    hooks
        .registry()
        .ifPresent(
            registry -> registry.formerSubjects().forEach(each -> check(hooks, registry, each)));
  }

  private static void check(TestHooks broker, RegistryHost registry, String subject) {
    Matcher parts = SUBJECT_OF_A_TOPIC.matcher(subject);
    if (parts.matches()) {
      check(broker, registry, subject, parts.group(1), parts.group(2));
    } else {
      // Under RecordNameStrategy, a subject is the name of a type that any topic may hold.
      broker.topicNames().forEach(topic -> check(broker, registry, subject, topic, ""));
    }
  }

  private static void check(
      TestHooks broker, RegistryHost registry, String subject, String topic, String part) {
    broker.peek(topic).stream()
        .flatMap(record -> schemaIds(record, part))
        .flatMap(bytes -> registry.idIn(ByteBuffer.wrap(bytes)).stream())
        .distinct()
        .flatMap(id -> registry.reuse(subject, id).stream())
        .findFirst()
        .ifPresent(
            refusal -> {
              throw new AssertionError(
                  Words.message(
                      "A client wrote to "
                          + Words.quoted(topic)
                          + " with a schema that it had registered in an earlier test. In this test"
                          + " the registry would have refused it: "
                          + refusal));
            });
  }

  /** The bytes that may begin with a schema's id. */
  private static Stream<byte[]> schemaIds(StoredRecord record, String part) {
    Stream<byte[]> key =
        Stream.ofNullable(
            record.header(RegistryHost.KEY_ID_HEADER).map(Header::value).orElse(record.key()));
    Stream<byte[]> value =
        Stream.ofNullable(
            record.header(RegistryHost.VALUE_ID_HEADER).map(Header::value).orElse(record.value()));
    return part.equals("key") ? key : part.equals("value") ? value : Stream.concat(key, value);
  }
}
