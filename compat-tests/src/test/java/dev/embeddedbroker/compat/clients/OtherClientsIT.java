package dev.embeddedbroker.compat.clients;

import static org.assertj.core.api.Assertions.assertThat;

import dev.embeddedbroker.compat.support.RealKafka;
import java.io.IOException;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** Other people's clients and Kafka's own tools, against the stand-alone jar and real Kafka. */
@ParameterizedClass
@ValueSource(strings = {"stand-alone", "kafka"})
class OtherClientsIT {
  private static Program standalone;
  private static String standaloneAddress;

  @Parameter String side;

  private final String topic = "orders-" + UUID.randomUUID();
  private final String group = "billing-" + UUID.randomUUID();

  @BeforeAll
  static void start() throws IOException {
    standalone = Program.standalone("--port", "0");
    standaloneAddress = standalone.awaitAddress();
  }

  @AfterAll
  static void brokerMetNoBug() throws Exception {
    try (Program broker = standalone) {
      assertThat(broker.stop()).isEmpty();
    }
  }

  @Test
  void kcat() throws Exception {
    List<String> codecs = List.of("none", "gzip", "snappy", "lz4", "zstd");
    for (String codec : codecs) {
      kcat(
          "key:" + codec.repeat(50) + "\n",
          "-P",
          "-t",
          topic,
          "-K:",
          "-H",
          "by=kcat",
          "-z",
          codec,
          "-X",
          "enable.idempotence=true");
    }

    assertThat(
            kcat(
                "",
                "-G",
                group,
                "-X",
                "auto.offset.reset=earliest",
                "-c",
                "5",
                "-f",
                "%o %k %h %s\\n",
                topic))
        .containsExactlyElementsOf(
            codecs.stream()
                .map(codec -> codecs.indexOf(codec) + " key by=kcat " + codec.repeat(50))
                .toList());
    assertThat(kcat("", "-C", "-t", topic, "-o", "-2", "-e", "-f", "%o\\n"))
        .containsExactly("3", "4");
    assertThat(kcat("", "-L", "-t", topic))
        .anyMatch(line -> line.contains("partition 0, leader 0"));
  }

  @Test
  void confluentKafka() throws Exception {
    assertThat(script(python(), "confluent_client.py"))
        .containsExactly("read tea milk", "committed 5", "resumed with sugar");
  }

  @Test
  void kafkaPython() throws Exception {
    assertThat(script(python(), "kafka_python_client.py"))
        .containsExactly("read tea milk", "committed 2", "resumed with sugar");
  }

  @Test
  void kafkaJs() throws Exception {
    assertThat(script("node", "kafkajs-client.js"))
        .containsExactly("read tea milk", "committed 5", "resumed with sugar");
  }

  @Test
  void kafkasOwnTools() throws Exception {
    tool(
        "TopicCommand",
        "",
        "--create",
        "--topic",
        topic,
        "--partitions",
        "1",
        "--config",
        "retention.ms=600000");
    assertThat(tool("TopicCommand", "", "--describe", "--topic", topic).get(0))
        .contains("PartitionCount: 1", "retention.ms=600000");
    tool("ConsoleProducer", "tea\nmilk\nsugar\n", "--topic", topic);

    assertThat(
            tool(
                "consumer.ConsoleConsumer",
                "",
                "--topic",
                topic,
                "--group",
                group,
                "--from-beginning",
                "--max-messages",
                "2"))
        .containsExactly("tea", "milk");
    assertThat(tool("consumer.group.ConsumerGroupCommand", "", "--describe", "--group", group))
        .anyMatch(line -> line.matches(group + " +" + topic + " +0 +2 +3 +1 .*"));

    tool(
        "consumer.group.ConsumerGroupCommand",
        "",
        "--reset-offsets",
        "--group",
        group,
        "--topic",
        topic,
        "--to-offset",
        "1",
        "--execute");
    assertThat(
            tool(
                "consumer.ConsoleConsumer",
                "",
                "--topic",
                topic,
                "--group",
                group,
                "--max-messages",
                "1"))
        .containsExactly("milk");

    List<String> log =
        tool(
            "consumer.ConsoleConsumer",
            "",
            "--topic",
            "__consumer_offsets",
            "--partition",
            Integer.toString(Math.abs(group.hashCode() % 50)),
            "--offset",
            "earliest",
            "--timeout-ms",
            "5000",
            "--formatter",
            "org.apache.kafka.tools.consumer.OffsetsMessageFormatter");
    assertThat(String.join("", log))
        .contains(
            "{\"key\":{\"type\":1,\"data\":{\"group\":\""
                + group
                + "\",\"topic\":\""
                + topic
                + "\",\"partition\":0}},\"value\":{\"version\":4,\"data\":{\"offset\":1,");
  }

  private String address() {
    return side.equals("kafka") ? RealKafka.shared().bootstrapServers() : standaloneAddress;
  }

  // Debian's packages install for the system's interpreter, which need not be first on the path.
  private static String python() {
    return System.getProperty("clients.python", "/usr/bin/python3");
  }

  private List<String> kcat(String input, String... arguments) throws Exception {
    return Program.run(
        Stream.concat(Stream.of("kcat", "-b", address()), Stream.of(arguments)).toList(), input);
  }

  private List<String> script(String interpreter, String name) throws Exception {
    return Program.run(List.of(interpreter, "clients/" + name, address(), topic, group), "");
  }

  private List<String> tool(String name, String input, String... arguments) throws Exception {
    List<String> command =
        Program.java(
            "-cp",
            System.getProperty("java.class.path"),
            "org.apache.kafka.tools." + name,
            "--bootstrap-server",
            address());
    command.addAll(List.of(arguments));
    return Program.run(command, input);
  }
}
