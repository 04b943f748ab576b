package dev.embeddedbroker.compat.wire;

import static org.assertj.core.api.Assertions.assertThat;

import dev.embeddedbroker.compat.support.RealKafka;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.apache.kafka.common.message.ApiMessageType;
import org.apache.kafka.common.message.ApiVersionsResponseData;
import org.junit.jupiter.api.Test;

/** Holds the table in docs/compatibility.md to what the two brokers advertise. */
class CompatibilityPageTest {
  private static final Path PAGE = Path.of("..", "docs", "compatibility.md");
  private static final String START = "<!-- apis -->\n";
  private static final String END = "<!-- /apis -->";
  private static final String REWRITE = "compat.rewrite";

  /** The APIs that Kafka's brokers advertise, but that only its own nodes and operators need. */
  private static final Map<Integer, String> LEFT_OUT =
      Map.of(
          64, "There is no broker registry",
          80, "There is no Raft quorum",
          81, "There is no Raft quorum",
          83, "Between brokers",
          84, "Between brokers",
          85, "Between brokers",
          86, "Between brokers",
          87, "Between brokers",
          94, "There is no controller registry");

  @Test
  void tableShowsWhatIsAdvertised() throws IOException {
    String page = Files.readString(PAGE).replace("\r\n", "\n");
    int from = page.indexOf(START) + START.length();
    int to = page.indexOf(END);
    String table = table();
    if (Boolean.getBoolean(REWRITE)) {
      Files.writeString(PAGE, page.substring(0, from) + table + page.substring(to));
    } else {
      assertThat(page.substring(from, to).lines())
          .as("The table of APIs; -D%s=true rewrites it", REWRITE)
          .containsExactlyElementsOf(table.lines().toList());
    }
  }

  @Test
  void nothingIsAdvertisedThatKafkaLacks() {
    var kafka = Advertised.by(RealKafka.shared().bootstrapServers());
    assertThat(Advertised.EMBEDDED)
        .isNotEmpty()
        .allSatisfy(api -> assertThat(kafka.find(api.apiKey())).isEqualTo(api));
  }

  private static String table() {
    var kafka = Advertised.by(RealKafka.shared().bootstrapServers());
    long forClients =
        kafka.stream().filter(api -> !LEFT_OUT.containsKey((int) api.apiKey())).count();
    StringBuilder table =
        new StringBuilder(
            "%d of the %d APIs that Kafka's brokers offer to clients are served, in all of Kafka's versions.\n\n"
                .formatted(Advertised.EMBEDDED.size(), forClients));
    table.append("| Key | API | Versions |\n|---|---|---|\n");
    for (var api : kafka) {
      var ours = Advertised.EMBEDDED.find(api.apiKey());
      String reason = LEFT_OUT.get((int) api.apiKey());
      String here =
          ours != null ? range(ours) : reason != null ? "Left out. " + reason + "." : "Not served";
      table.append(
          "| %d | %s | %s |\n"
              .formatted(api.apiKey(), ApiMessageType.fromApiKey(api.apiKey()).name, here));
    }
    return table.toString();
  }

  private static String range(ApiVersionsResponseData.ApiVersion api) {
    return api.minVersion() == api.maxVersion()
        ? Short.toString(api.minVersion())
        : api.minVersion() + " to " + api.maxVersion();
  }
}
