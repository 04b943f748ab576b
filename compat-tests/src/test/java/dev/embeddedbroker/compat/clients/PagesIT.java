package dev.embeddedbroker.compat.clients;

import static org.assertj.core.api.Assertions.assertThat;

import dev.embeddedbroker.Api;
import dev.embeddedbroker.Broker;
import dev.embeddedbroker.NewRecord;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** The pages in real browsers. With SCREENSHOTS set to a folder, it leaves pictures there. */
class PagesIT {
  private static final String LONG_NAME =
      "<b>billing</b>-SERVICE_IN_THE_WESTERN_REGION-7f9c6d5b4-x2x7q";

  @TempDir static Path pages;

  @BeforeAll
  static void saveAReport() throws Exception {
    try (Broker broker = Broker.builder().nodes(2).topic("orders", 3).start()) {
      broker.topic("orders").send(NewRecord.tombstone("gone"));
      broker
          .topic("orders")
          .send(NewRecord.of(null, new byte[] {0, 1, -1}).withHeader("by", " ann "));
      broker.topic("orders").send("<img src=x>", "x".repeat(300));
      broker.faults().on(Api.FETCH).times(5).delay(Duration.ofMillis(1));
      read(broker);
      broker.clock().advance(Duration.ofSeconds(71));
      read(broker);
      broker.node(1).crash();
      Files.writeString(pages.resolve("report.html"), broker.report().html());
    }
  }

  @BeforeAll
  static void saveAFindingAndAGrid() throws Exception {
    LauncherFactory.create()
        .execute(
            LauncherDiscoveryRequestBuilder.request()
                .selectors(DiscoverySelectors.selectClass(Payments.class))
                .configurationParameter("embeddedbroker.reports", pages.toString())
                .configurationParameter(
                    "embeddedbroker.search.store", pages.resolve("store").toString())
                .build());

    assertThat(page("Payments.chargesOnce-*"))
        .content()
        .contains(
            "Failed",
            "HTTP service",
            "called POST.charges",
            "Work repeated after a redelivery",
            "Payments.charge(");
    assertThat(page("Payments.chargesAtLeastOnce-*")).content().contains("Passed", "Not tried: ");
  }

  private static Path page(String glob) throws IOException {
    try (var files = Files.newDirectoryStream(pages, glob)) {
      return files.iterator().next();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"chromium", "firefox"})
  void savedPagesFitAnyScreenAndOpenByKeyboard(String browser) throws Exception {
    List<String> command = new ArrayList<>(List.of("node", "clients/saved-pages.js", browser));
    try (Stream<Path> files = Files.list(pages)) {
      files.map(Path::toString).filter(name -> name.endsWith(".html")).forEach(command::add);
    }
    Program.run(command, "");
  }

  @ParameterizedTest
  @ValueSource(strings = {"chromium", "firefox"})
  void liveReportFollowsTheBroker(String browser) throws Exception {
    try (Program run =
        Program.standalone(
            "run",
            "--reports=off",
            "--topic=invoices",
            "--topic=orders",
            "--",
            "node",
            "clients/live-report.js",
            browser)) {
      assertThat(run.awaitExit()).as("%s", run).isZero();
    }
  }

  private static void read(Broker broker) {
    Map<String, Object> config =
        Map.of(
            "bootstrap.servers",
            broker.bootstrapServers(),
            "group.id",
            "billing",
            "client.id",
            LONG_NAME,
            "auto.offset.reset",
            "earliest",
            "enable.auto.commit",
            false);
    try (var consumer =
        new KafkaConsumer<>(config, new StringDeserializer(), new StringDeserializer())) {
      consumer.subscribe(List.of("orders"));
      List<Object> records = new ArrayList<>();
      Awaitility.await()
          .pollInSameThread()
          .atMost(Duration.ofMinutes(1))
          .until(
              () -> {
                consumer.poll(Duration.ofMillis(100)).forEach(records::add);
                return records.size() == 3;
              });
    }
  }
}
