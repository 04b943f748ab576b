package dev.embeddedbroker.search.internal.strategy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.embeddedbroker.Api;
import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.fault.CarriedErrors;
import dev.embeddedbroker.internal.hooks.Trait;
import dev.embeddedbroker.search.internal.schedule.Step;
import dev.embeddedbroker.search.internal.schedule.StepKind;
import dev.embeddedbroker.search.internal.trace.TracedStep;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RetriableErrorsTest {
  @ParameterizedTest
  @CsvSource({
    "PRODUCE, WRITE, ACKS_ALL",
    "OFFSET_COMMIT, COMMIT,",
    "OFFSET_COMMIT, REQUEST,",
    "TXN_OFFSET_COMMIT, COMMIT, TRANSACTIONAL",
    "TXN_OFFSET_COMMIT, REQUEST, TRANSACTIONAL",
    "INIT_PRODUCER_ID, REQUEST,",
    "INIT_PRODUCER_ID, REQUEST, TRANSACTIONAL",
    "ADD_PARTITIONS_TO_TXN, REQUEST, TRANSACTIONAL",
    "ADD_OFFSETS_TO_TXN, REQUEST, TRANSACTIONAL",
    "END_TXN, END_TRANSACTION, TRANSACTIONAL",
    "END_TXN, REQUEST, TRANSACTIONAL",
    "FIND_COORDINATOR, REQUEST,",
    "METADATA, REQUEST,",
    "FETCH, REQUEST, LEADER_EPOCH",
    "LIST_OFFSETS, REQUEST, LEADER_EPOCH",
    "LIST_OFFSETS, REQUEST, END_OFFSET",
    "OFFSET_FOR_LEADER_EPOCH, REQUEST,",
    "OFFSET_FETCH, REQUEST,",
    "JOIN_GROUP, REQUEST,",
    "SYNC_GROUP, JOIN, SYNC_GROUP",
    "HEARTBEAT, REQUEST,",
    "LEAVE_GROUP, REQUEST,",
    "CONSUMER_GROUP_HEARTBEAT, JOIN,",
    "CONSUMER_GROUP_HEARTBEAT, REQUEST,",
    "STREAMS_GROUP_HEARTBEAT, REQUEST,",
    "SHARE_GROUP_HEARTBEAT, REQUEST,",
    "SHARE_FETCH, REQUEST, SHARED",
    "SHARE_ACKNOWLEDGE, COMMIT, SHARED"
  })
  void eachApiOfAnApplicationGetsErrorsThatItCanCarry(Api api, StepKind kind, Trait trait) {
    TracedStep step = trait == null ? step(kind, api) : step(kind, api, trait);
    assertThat(RetriableErrors.at(step, false))
        .isNotEmpty()
        .allSatisfy(error -> CarriedErrors.require(Set.of(api), error));
    assertThat(RetriableErrors.at(step, true))
        .allSatisfy(error -> CarriedErrors.require(Set.of(api), error));
  }

  @Test
  void offsetFetchIsSparedTheErrorThatKafkaHidesFromOldClients() {
    assertThat(RetriableErrors.at(step(StepKind.REQUEST, Api.OFFSET_FETCH), false))
        .containsExactly(ErrorCode.NOT_COORDINATOR, ErrorCode.COORDINATOR_LOAD_IN_PROGRESS);
  }

  @ParameterizedTest
  @CsvSource({
    "FETCH, REQUEST, LEADER_EPOCH, FENCED_LEADER_EPOCH",
    "LIST_OFFSETS, REQUEST, LEADER_EPOCH, UNKNOWN_LEADER_EPOCH",
    "LIST_OFFSETS, REQUEST, END_OFFSET, OFFSET_NOT_AVAILABLE",
    "PRODUCE, WRITE, ACKS_ALL, NOT_ENOUGH_REPLICAS",
    "INIT_PRODUCER_ID, REQUEST, TRANSACTIONAL, NOT_COORDINATOR"
  })
  void someErrorsAnswerOnlySomeRequests(Api api, StepKind kind, Trait trait, ErrorCode error) {
    assertThat(RetriableErrors.at(step(kind, api, trait), false)).contains(error);
    assertThat(RetriableErrors.at(step(kind, api), false)).doesNotContain(error);
  }

  @Test
  void loadIsKeptFromTheRequestsThatAClientWouldNotRetry() {
    ErrorCode load = ErrorCode.COORDINATOR_LOAD_IN_PROGRESS;
    assertThat(RetriableErrors.at(step(StepKind.JOIN, Api.SYNC_GROUP, Trait.SYNC_GROUP), false))
        .doesNotContain(load);
    assertThat(RetriableErrors.at(step(StepKind.REQUEST, Api.HEARTBEAT), false))
        .doesNotContain(load);
    assertThat(RetriableErrors.at(step(StepKind.JOIN, Api.CONSUMER_GROUP_HEARTBEAT), false))
        .contains(load);
  }

  @Test
  void writeAndAbortCanTakeEffectAndFailAllTheSame() {
    assertThat(RetriableErrors.at(step(StepKind.WRITE, Api.PRODUCE, Trait.ACKS_ALL), true))
        .contains(ErrorCode.NOT_LEADER_OR_FOLLOWER);
    assertThat(RetriableErrors.at(step(StepKind.REQUEST, Api.END_TXN), true))
        .contains(ErrorCode.NOT_COORDINATOR);
    assertThat(RetriableErrors.at(step(StepKind.WRITE, Api.PRODUCE), true)).isEmpty();
  }

  private static TracedStep step(StepKind kind, Api api, Trait... traits) {
    return new TracedStep(kind, Step.nameOf(api), 1, 1, 0, 0, "", Set.of(traits), List.of());
  }
}
