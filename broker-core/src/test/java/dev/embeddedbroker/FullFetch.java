package dev.embeddedbroker;

import static org.assertj.core.api.Assertions.assertThat;

import org.apache.kafka.common.message.FetchResponseData;
import org.apache.kafka.common.record.internal.MemoryRecords;

/** Fetches a consumer's default of 50 MiB from a broker with default limits that holds more. */
final class FullFetch {
  private static final int FETCH_MAX_BYTES = 50 << 20;

  private FullFetch() {}

  public static void main(String[] args) {
    try (Broker broker = Broker.builder().topic("t", 1).start();
        RawClient client = new RawClient(broker)) {
      for (int i = 0; i < 70; i++) {
        client.call(Requests.produce("t", 0, new byte[1_000_000]), Requests.PRODUCE);
      }
      FetchResponseData fetched =
          client.call(
              Requests.fetch("t", 0, 0, FETCH_MAX_BYTES).setMaxBytes(FETCH_MAX_BYTES),
              Requests.FETCH);
      assertThat(((MemoryRecords) Requests.resultOf(fetched).records()).batches()).hasSize(52);
    }
  }
}
