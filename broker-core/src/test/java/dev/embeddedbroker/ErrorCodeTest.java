package dev.embeddedbroker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.tuple;

import java.util.stream.Stream;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;
import org.junit.jupiter.api.Test;

class ErrorCodeTest {
  @Test
  void hasKafkasNamesAndNumbers() {
    assertThat(Stream.of(ErrorCode.values()).map(error -> tuple(error.name(), error.code())))
        .containsExactlyElementsOf(
            Stream.of(Errors.values()).map(error -> tuple(error.name(), error.code())).toList());
    assertThat(ErrorCode.values())
        .allSatisfy(error -> assertThat(ErrorCode.of(error.code())).isSameAs(error));
    assertThatIllegalArgumentException().isThrownBy(() -> ErrorCode.of(-2));
  }

  @Test
  void apisHaveKafkasNamesAndKeys() {
    assertThat(Api.values())
        .allSatisfy(api -> assertThat(ApiKeys.forId(api.key()).name()).isEqualTo(api.name()));
  }
}
