package dev.embeddedbroker.registry;

import static org.assertj.core.api.Assertions.assertThat;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.internal.hooks.RegistryHost;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What one test leaves to the next that shares its broker. */
class CheckpointTest {
  private static final String TEXT = Rest.body("AVRO", "'string'");
  private static final String NUMBER = Rest.body("AVRO", "'int'");

  private final Broker broker = Broker.builder().schemaRegistry().start();
  private final RegistryHost registry = (RegistryHost) broker.schemaRegistry();
  private final Rest rest = new Rest(registry.url());

  @AfterEach
  void close() {
    broker.close();
  }

  @Test
  void subjectsAreForgottenAndIdsStayValid() {
    Runnable endTest = registry.checkpoint();
    rest.post("/subjects/a/versions", TEXT);
    rest.put("/config", "{'compatibility':'FULL'}");
    endTest.run();

    assertThat(rest.get("/subjects")).isEqualTo("200 []");
    assertThat(rest.get("/config")).contains("BACKWARD");
    assertThat(rest.post("/subjects/a/versions", NUMBER)).contains("'version':1", "'id':2");
    assertThat(rest.get("/schemas/ids/1?subject=a")).startsWith("200").contains("string");
    assertThat(rest.post("/subjects/b/versions", TEXT)).contains("'id':1");
  }

  @Test
  void cachedRegistrationIsCheckedWhenItIsUsedAgain() {
    Runnable endTest = registry.checkpoint();
    rest.post("/subjects/a/versions", TEXT);
    endTest.run();
    assertThat(registry.reuse("a", 1)).isEmpty();
    assertThat(registry.reuse("b", 1)).isEmpty();
    assertThat(rest.get("/subjects")).isEqualTo("200 ['a']");
    endTest.run();

    rest.post("/subjects/a/versions", NUMBER);
    assertThat(registry.reuse("a", 1).orElseThrow()).contains("incompatible");
  }

  @Test
  void referenceOfACachedIdKeepsItsMeaning() {
    String order =
        Rest.with(
            Rest.body("AVRO", "['Money']"),
            "'references':[{'name':'Money','subject':'money','version':1}]");
    Runnable endTest = registry.checkpoint();
    for (int size = 1; size <= 2; size++) {
      endTest.run();
      rest.post(
          "/subjects/money/versions",
          Rest.body("AVRO", "{'type':'fixed','name':'Money','size':" + size + "}"));
      assertThat(rest.post("/subjects/order/versions", order)).contains("'id':" + 2 * size);
    }

    for (int size = 1; size <= 2; size++) {
      String number =
          rest.get("/schemas/ids/" + 2 * size).replaceFirst(".*'money','version':(\\d+).*", "$1");
      // A client may have cached version 1 of the subject in either test.
      assertThat(number).isNotEqualTo("1");
      assertThat(rest.get("/subjects/money/versions/" + number + "?deleted=true"))
          .contains("'size':" + size);
    }
  }

  @Test
  void deserializerLearnsTheVersionOfACachedSchema() {
    Runnable endTest = registry.checkpoint();
    rest.post("/subjects/a/versions", TEXT);
    endTest.run();

    assertThat(rest.post("/subjects/a", TEXT)).contains("40401");
    assertThat(rest.post("/subjects/a?deleted=true", TEXT)).contains("'version':1");
  }

  @Test
  void whatCameBeforeTheTestComesBack() {
    rest.post("/subjects/a/versions", TEXT);
    Runnable endTest = registry.checkpoint();
    rest.delete("/subjects/a");
    assertThat(rest.delete("/subjects/a?permanent=true")).isEqualTo("200 [1]");
    endTest.run();

    assertThat(rest.get("/subjects/a/versions/1")).contains("'id':1");
    assertThat(rest.get("/schemas/ids/1")).startsWith("200");
  }
}
