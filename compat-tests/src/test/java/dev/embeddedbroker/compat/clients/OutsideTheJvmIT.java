package dev.embeddedbroker.compat.clients;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The registry, the live report and the search, with real programs. */
class OutsideTheJvmIT {
  private static final String PYTHON = System.getProperty("clients.confluentPython", "python3");

  @Test
  void confluentsSerializersReadEachOthersRecords() throws Exception {
    String script =
        "'"
            + PYTHON
            + "' clients/registry_client.py write && node clients/registry-client.js && '"
            + PYTHON
            + "' clients/registry_client.py read";
    try (Program run =
        Program.standalone(
            "run", "--reports=off", "--schema-registry-port=0", "--", "sh", "-c", script)) {
      assertThat(run.awaitExit()).as("%s", run).isZero();
      assertThat(run.out())
          .containsExactly(
              "refused 409",
              "node avro tea",
              "node json tea",
              "node protobuf tea",
              "python avro tea milk",
              "python json tea milk",
              "python protobuf tea milk");
    }
  }

  @Test
  void liveReportFollowsTheBrokerInABrowser() throws Exception {
    try (Program run =
        Program.standalone(
            "run", "--reports=off", "--topic=orders", "--", "node", "clients/live-report.js")) {
      assertThat(run.awaitExit()).as("%s", run).isZero();
    }
  }

  @Test
  void exploreFindsABugAndPrintsACommandThatReplaysIt(@TempDir Path folder) throws Exception {
    Path xml = folder.resolve("explore.xml");
    String replay;
    try (Program search =
        explore("'" + PYTHON + "' ../benchmarks/explore/billing.py has-no-transaction", xml)) {
      assertThat(search.awaitExit()).as("%s", search).isOne();
      replay = search.awaitLine("  java -jar ");
    }
    assertThat(
            javax.xml.parsers.DocumentBuilderFactory.newInstance()
                .newDocumentBuilder()
                .parse(xml.toFile())
                .getElementsByTagName("failure")
                .item(0)
                .getTextContent())
        .contains("the application crashed", "repeated: order-", "Timeline: ");
    try (Program again = new Program(List.of("sh", "-c", "java -jar " + replay), "")) {
      assertThat(again.awaitExit()).isOne();
      assertThat(again.out()).anyMatch(line -> line.contains("repeated: order-"));
    }
  }

  @Test
  void exploreLeavesASoundApplicationAlone(@TempDir Path folder) throws Exception {
    try (Program search =
        explore(
            "node ../benchmarks/explore/billing.js sound-exactly-once",
            folder.resolve("explore.xml"))) {
      assertThat(search.awaitExit()).as("%s", search).isZero();
    }
  }

  private static Program explore(String app, Path xml) throws IOException {
    return Program.standalone(
        "explore",
        "--runs=5",
        "--topic=orders:2",
        "--topic=invoices",
        "--reports=" + xml.getParent(),
        "--junit-xml=" + xml,
        "--app",
        app,
        "--",
        "../benchmarks/explore/test",
        "exactly-once");
  }
}
