package frozen;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.Topic;
import dev.embeddedbroker.junit.EmbeddedBroker;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.junit.jupiter.api.Test;

@EmbeddedBroker(
    nodes = 3,
    config = "auto.create.topics.enable=false",
    topics = {"orders:1", "notices:1"},
    skipIdleTime = true)
class NotifyingProof {
  @Test
  void withNoFault(Broker broker) {
    new NotifyingTest().announcesEachOrder(broker);
  }

  /**
   * The output's leader moves, which raises its epoch. Later an operator deletes the topic, and
   * creates it again ten seconds after, with the first epoch.
   */
  @Test
  void withTheFault(Broker broker) throws Exception {
    Topic notices = broker.topic("notices");
    try (var app = broker.application(Notifying::new);
        var admin = Admin.create(Settings.producer(broker.clientConfig()))) {
      Orders.send(broker, 1, 3);
      NotifyingTest.assertAnnouncedFrom(broker, 1);
      notices.moveLeader(0, (notices.leader(0).id() + 1) % 3);
      Orders.send(broker, 4, 6);
      NotifyingTest.assertAnnouncedFrom(broker, 4);
      admin.deleteTopics(List.of("notices")).all().get();
      Orders.send(broker, 7, 9);
      LockSupport.parkNanos(Duration.ofSeconds(10).toNanos());
      admin.createTopics(List.of(new NewTopic("notices", 1, (short) 3))).all().get();
      broker.group("billing").awaitCaughtUp(Duration.ofMinutes(20));
      NotifyingTest.assertAnnouncedFrom(broker, 7);
    }
  }
}
