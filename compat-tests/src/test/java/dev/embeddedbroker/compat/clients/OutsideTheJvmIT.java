package dev.embeddedbroker.compat.clients;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The registry, the control API, {@code run} and the search, with real programs. */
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
  void clientGeneratedFromOpenApiIsTypedAndWorks() throws Exception {
    String script =
        """
        set -e
        cd clients
        PATH=node_modules/.bin:$PATH
        openapi-typescript $EMBEDDEDBROKER_CONTROL_URL/openapi.json -o generated/control-api.d.ts >&2
        tsc --strict --skipLibCheck --module nodenext --target es2022 --outDir generated generated-client.mts
        node generated/generated-client.mjs
        """;
    try (Program run = Program.standalone("run", "--reports=off", "--", "sh", "-c", script)) {
      assertThat(run.awaitExit()).as("%s", run).isZero();
      assertThat(run.out()).containsExactly("stored 1", "1 TEA by", "hits 0", "400");
    }
  }

  @Test
  void failingPytestGetsThePageOfItsOwnBroker(@TempDir Path folder) throws Exception {
    Files.copy(Path.of("../examples/pytest/conftest.py"), folder.resolve("conftest.py"));
    Files.writeString(
        folder.resolve("test_it.py"),
        """
        def test_fails(broker):
            broker.post("/topics/orders/records", value="tea")
            assert False

        def test_passes(broker):
            pass
        """);
    try (Program run =
        Program.standalone(
            "run", "--reports=" + folder, "--", PYTHON, "-m", "pytest", folder.toString())) {
      assertThat(run.awaitExit()).as("%s", run).isOne();
      assertThat(String.join("\n", run.err()))
          .contains("orders: 1 record", "Timeline: " + folder.toUri() + "Run.test_fails-")
          .containsOnlyOnce("Embedded broker at");
    }
  }

  @Test
  void runKillsACommandThatIgnoresItsSignal() throws Exception {
    try (Program run =
        Program.standalone(
            "run", "--", "sh", "-c", "trap '' TERM; echo ready; tail -f /dev/null")) {
      run.awaitLine("ready");
      assertThat(run.stop()).singleElement().asString().endsWith("10 s after SIGTERM");
      assertThat(run.awaitExit()).isEqualTo(137);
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
        .contains("the application crashed", "repeated: orders-", "Page: " + folder.toUri());
    try (var pages = Files.newDirectoryStream(folder, "*.html")) {
      assertThat(pages)
          .map(Files::readString)
          .singleElement()
          .asString()
          .contains("The story of record", "Work repeated after a redelivery");
    }
    try (Program again = new Program(List.of("sh", "-c", "java -jar " + replay), "")) {
      assertThat(again.awaitExit()).isOne();
      assertThat(again.out()).anyMatch(line -> line.contains("repeated: orders-"));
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
