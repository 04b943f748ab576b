package dev.embeddedbroker.compat.benchmark;

import dev.embeddedbroker.Broker;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.apache.kafka.common.message.ConsumerGroupHeartbeatRequestData;
import org.apache.kafka.common.message.ConsumerGroupHeartbeatResponseData;
import org.apache.kafka.common.message.FindCoordinatorRequestData;
import org.apache.kafka.common.message.FindCoordinatorResponseData;
import org.apache.kafka.common.message.JoinGroupRequestData;
import org.apache.kafka.common.message.JoinGroupResponseData;
import org.apache.kafka.common.message.OffsetCommitRequestData;
import org.apache.kafka.common.message.OffsetCommitResponseData;
import org.apache.kafka.common.message.SyncGroupRequestData;
import org.apache.kafka.common.message.SyncGroupResponseData;
import org.apache.kafka.common.record.internal.MemoryRecords;

/** Loads whose cost for each item, on the broker's thread, should not rise with their count. */
enum Growth {
  RECORDS("Record: produced and fetched alone", 2_000) {
    @Override
    void run(Broker broker, RawClient client, int count) throws IOException {
      for (int offset = 0; offset < count; offset++) {
        client.produce(0, ONE_RECORD);
      }
      for (int offset = 0; offset < count; offset++) {
        client.sendFetch(0, 1, offset);
        client.receiveRecords();
      }
    }
  },
  AWAITED_RECORDS("Record: produced while `awaitRecords` waits", 1_000) {
    @Override
    void run(Broker broker, RawClient client, int count) throws IOException {
      CompletableFuture<?> waiting =
          CompletableFuture.runAsync(
              () -> broker.topic(Contender.TOPIC).awaitRecords(count, Duration.ofMinutes(2)));
      for (int offset = 0; offset < count; offset++) {
        client.produce(0, ONE_RECORD);
      }
      waiting.join();
    }
  },
  PENDING_WAITS("Record: produced beside that many waits on other topics and groups", 10) {
    @Override
    void run(Broker broker, RawClient client, int count) throws IOException {
      ExecutorService threads = Executors.newCachedThreadPool();
      for (int index = 0; index < count; index++) {
        String name = "other-" + index;
        threads.submit(
            index % 2 == 0
                ? () -> broker.topic(name).awaitRecords(1)
                : (Runnable) () -> broker.group(name).awaitCaughtUp());
      }
      for (int offset = 0; offset < items(count); offset++) {
        client.produce(0, ONE_RECORD);
      }
      threads.shutdownNow();
    }

    @Override
    int items(int count) {
      return 10_000;
    }
  },
  MATCHED_TOPICS("Topic: created while a member's pattern matches it", 300) {
    @Override
    void run(Broker broker, RawClient client, int count) throws IOException {
      ConsumerGroupHeartbeatRequestData join =
          new ConsumerGroupHeartbeatRequestData()
              .setGroupId("group-0")
              .setMemberId("only")
              .setRebalanceTimeoutMs(300_000)
              .setSubscribedTopicRegex("made-.*")
              .setTopicPartitions(List.of());
      int epoch = client.call(join, 1, new ConsumerGroupHeartbeatResponseData()).memberEpoch();
      for (int index = 0; index < count; index++) {
        broker.topic("made-" + index).send("key", "value");
      }
      RawClient.requireSuccess(
          client
              .call(
                  new ConsumerGroupHeartbeatRequestData()
                      .setGroupId("group-0")
                      .setMemberId("only")
                      .setMemberEpoch(epoch),
                  1,
                  new ConsumerGroupHeartbeatResponseData())
              .errorCode());
    }
  },
  PARTITIONS("Partition: created, written and fetched", 500) {
    @Override
    void run(Broker broker, RawClient client, int count) throws IOException {
      broker.topic(Contender.TOPIC).addPartitions(count - 1);
      for (int partition = 0; partition < count; partition++) {
        client.produce(partition, ONE_RECORD);
      }
      client.sendFetch(0, count, 0);
      client.receiveRecords();
    }
  },
  CLASSIC_GROUPS("Classic group: joined, synced and committed to", 500) {
    @Override
    void run(Broker broker, RawClient client, int count) throws IOException {
      for (int index = 0; index < count; index++) {
        String group = findCoordinator(client, index);
        JoinGroupRequestData join =
            new JoinGroupRequestData()
                .setGroupId(group)
                .setGroupInstanceId("only")
                .setProtocolType("benchmark")
                .setSessionTimeoutMs(300_000)
                .setRebalanceTimeoutMs(300_000);
        join.protocols().add(new JoinGroupRequestData.JoinGroupRequestProtocol().setName("range"));
        JoinGroupResponseData joined = client.call(join, 9, new JoinGroupResponseData());
        RawClient.requireSuccess(joined.errorCode());
        SyncGroupRequestData sync =
            new SyncGroupRequestData()
                .setGroupId(group)
                .setMemberId(joined.memberId())
                .setGenerationId(joined.generationId());
        RawClient.requireSuccess(client.call(sync, 4, new SyncGroupResponseData()).errorCode());
        commit(client, group, joined.memberId(), joined.generationId());
      }
    }
  },
  CONSUMER_GROUPS("KIP-848 group: joined and committed to", 500) {
    @Override
    void run(Broker broker, RawClient client, int count) throws IOException {
      for (int index = 0; index < count; index++) {
        String group = findCoordinator(client, index);
        ConsumerGroupHeartbeatRequestData join =
            new ConsumerGroupHeartbeatRequestData()
                .setGroupId(group)
                .setMemberId("only")
                .setRebalanceTimeoutMs(300_000)
                .setSubscribedTopicNames(List.of(Contender.TOPIC))
                .setTopicPartitions(List.of());
        ConsumerGroupHeartbeatResponseData joined =
            client.call(join, 1, new ConsumerGroupHeartbeatResponseData());
        RawClient.requireSuccess(joined.errorCode());
        commit(client, group, "only", joined.memberEpoch());
      }
    }
  },
  PARKED_FETCHES("Fetch: parked on a connection of its own, and woken", 200) {
    @Override
    void run(Broker broker, RawClient client, int count) throws IOException {
      broker.topic(Contender.TOPIC).addPartitions(count - 1);
      List<RawClient> fetchers = new ArrayList<>();
      for (int partition = 0; partition < count; partition++) {
        RawClient fetcher = new RawClient(broker.bootstrapServers());
        fetchers.add(fetcher);
        // One round trip, so that connections do not pile up in the port's backlog.
        findCoordinator(fetcher, 0);
        fetcher.sendFetch(partition, partition + 1, 0);
      }
      for (int partition = 0; partition < count; partition++) {
        client.produce(partition, ONE_RECORD);
        fetchers.get(partition).receiveRecords();
        fetchers.get(partition).close();
      }
    }
  };

  private static final MemoryRecords ONE_RECORD = RawClient.batch(1, 100);

  final String description;
  final int size;

  Growth(String description, int size) {
    this.description = description;
    this.size = size;
  }

  abstract void run(Broker broker, RawClient client, int count) throws IOException;

  int items(int count) {
    return count;
  }

  /** Gives the microseconds for each item, on a new broker. */
  Readings measure(int count) throws IOException {
    try (Broker broker = Broker.builder().topic(Contender.TOPIC, 1).start();
        RawClient client = new RawClient(broker.bootstrapServers())) {
      findCoordinator(client, 0);
      double before = Footprint.brokerCpuMillis();
      run(broker, client, count);
      return new Readings()
          .add("each", 1000 * (Footprint.brokerCpuMillis() - before) / items(count));
    }
  }

  private static String findCoordinator(RawClient client, int index) throws IOException {
    String group = "group-" + index;
    RawClient.requireSuccess(
        client
            .call(
                new FindCoordinatorRequestData().setKey(group),
                3,
                new FindCoordinatorResponseData())
            .errorCode());
    return group;
  }

  private static void commit(RawClient client, String group, String member, int epoch)
      throws IOException {
    OffsetCommitRequestData request =
        new OffsetCommitRequestData()
            .setGroupId(group)
            .setMemberId(member)
            .setGenerationIdOrMemberEpoch(epoch)
            .setTopics(
                List.of(
                    new OffsetCommitRequestData.OffsetCommitRequestTopic()
                        .setName(Contender.TOPIC)
                        .setPartitions(
                            List.of(new OffsetCommitRequestData.OffsetCommitRequestPartition()))));
    RawClient.requireSuccess(
        client
            .call(request, 9, new OffsetCommitResponseData())
            .topics()
            .get(0)
            .partitions()
            .get(0)
            .errorCode());
  }
}
