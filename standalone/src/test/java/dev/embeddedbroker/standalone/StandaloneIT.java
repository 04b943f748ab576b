package dev.embeddedbroker.standalone;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StandaloneIT {
  @Test
  void servesWhatItsFlagsAndAWindowsSavedFileDescribe(@TempDir Path folder) throws Exception {
    Path file =
        Files.writeString(
            folder.resolve("server.properties"),
            "\uFEFFnum.partitions = 5  \r\n# a comment\r\n\r\n  log.dirs=/var/lib/kafka\r\nlisteners=PLAINTEXT://:9092\r\nlog.retention.hours=1\r\n");
    try (Program broker =
        Program.standalone(
            "--port",
            "0",
            "--nodes",
            "3",
            "--topic",
            "orders:3",
            "--advertised-host",
            "localhost",
            "--config-file",
            file.toString(),
            "--config",
            "log.retention.hours=2")) {
      String address = broker.awaitAddress();
      assertThat(address).startsWith("127.0.0.1:");
      try (Admin admin = Admin.create(Map.of("bootstrap.servers", address))) {
        assertThat(admin.describeCluster().nodes().get())
            .extracting(node -> node.host())
            .containsExactly("localhost", "localhost", "localhost");
        assertThat(
                admin
                    .describeTopics(List.of("orders"))
                    .allTopicNames()
                    .get()
                    .get("orders")
                    .partitions())
            .extracting(partition -> partition.leader().id())
            .containsExactlyInAnyOrder(0, 1, 2);
        var created =
            admin.createTopics(List.of(new NewTopic("plain", Optional.empty(), Optional.empty())));
        assertThat(created.numPartitions("plain").get()).isEqualTo(5);
        assertThat(created.config("plain").get().get("retention.ms").value()).isEqualTo("7200000");
      }
      for (String codec : List.of("snappy", "lz4", "zstd")) {
        try (var producer =
            new KafkaProducer<>(
                Map.of("bootstrap.servers", address, "compression.type", codec),
                new StringSerializer(),
                new StringSerializer())) {
          assertThat(producer.send(new ProducerRecord<>("orders", codec)).get().hasOffset())
              .isTrue();
        }
      }
      assertThat(broker.stop()).isEmpty();
    }
  }

  @ParameterizedTest
  @CsvSource({
    "--prot=1, --prot",
    "--topic=orders:many, orders:many",
    "--config=num.partition=3, num.partitions",
    "--config-file=missing.properties, no such file"
  })
  void badFlagGivesOneLineThatNamesIt(String flag, String expected) throws Exception {
    try (Program broker = Program.standalone("--port=0", flag)) {
      assertThat(broker.awaitExit()).isEqualTo(2);
      assertThat(broker.err()).singleElement().asString().contains(expected);
    }
  }

  @Test
  void portInUseGivesOneLine() throws Exception {
    try (var taken = new ServerSocket(0, 1, InetAddress.getByName("127.0.0.1"));
        Program broker = Program.standalone("--port=" + taken.getLocalPort())) {
      assertThat(broker.awaitExit()).isEqualTo(1);
      assertThat(broker.err())
          .singleElement()
          .asString()
          .contains("127.0.0.1:" + taken.getLocalPort(), "in use");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "--help, (?s)Usage: .*--advertised-host.*",
    "--version, Embedded Broker \\d+\\.\\d+.*"
  })
  void describesItself(String flag, String expected) throws Exception {
    try (Program broker = Program.standalone(flag)) {
      assertThat(broker.awaitExit()).isZero();
      assertThat(String.join("\n", broker.out())).matches(expected);
    }
  }
}
