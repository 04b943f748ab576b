package dev.embeddedbroker.compat.search;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The quick part of the search's benchmark. */
class PlantedBugsTest {
  @ParameterizedTest
  @CsvSource({
    "commits-first, lost",
    "commits-outside-the-transaction, repeated",
    "is-not-idempotent, repeated",
    "trusts-the-leader-alone, lost"
  })
  void findsTheBug(String name, String harm) throws Exception {
    assertThat(Planted.named(name).search(false)).get().asString().contains(harm + ": ");
  }

  @Tag("soak")
  @ParameterizedTest
  @ValueSource(strings = {"commits-first", "has-no-transaction", "streams-at-least-once"})
  void leavesASoundTwinAlone(String name) throws Exception {
    assertThat(Planted.named(name).search(true)).isEmpty();
  }
}
