package com.example;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.Mockito.atLeastOnce;
import static org.mockito.Mockito.verify;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.post;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.status;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.EmbeddedBroker;
import dev.embeddedbroker.junit.FaultTest;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.hibernate.internal.SessionFactoryRegistry;
import org.junit.jupiter.api.BeforeEach;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.test.context.TestConfiguration;
import org.springframework.boot.webmvc.test.autoconfigure.AutoConfigureMockMvc;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.kafka.annotation.KafkaListener;
import org.springframework.test.context.bean.override.mockito.MockitoBean;
import org.springframework.test.util.ReflectionTestUtils;
import org.springframework.test.web.servlet.MockMvc;

/** What a test keeps across a crash: its mocks, its probes, and a schema that Hibernate made. */
@SpringBootTest(
    properties = {
      "spring.datasource.url=",
      "spring.jpa.hibernate.ddl-auto=create-drop",
      "spring.jpa.defer-datasource-initialization=true"
    })
@AutoConfigureMockMvc
@Import(RestartTest.Imported.class)
@EmbeddedBroker(topics = {"orders", "order-events", "orders-dlt"})
class RestartTest {
  @MockitoBean Payments payments;
  @Autowired Orders orders;
  @Autowired MockMvc api;
  @Autowired Probe probe;
  @Autowired Listening listening;
  @Autowired Imported imported;

  @BeforeEach
  void startWithAnOldOrder() {
    orders.deleteAll();
    orders.save(new Order("old", 300));
    List.of(probe.events, listening.events, imported.events).forEach(List::clear);
  }

  @FaultTest(replay = "crash after write:orders#1", runs = 1)
  void afterACrash(Broker broker) throws Exception {
    placesAnOrder(broker);
  }

  /** Otherwise a long search would keep each crashed context in memory. */
  @FaultTest(replay = "crash after write:orders#1", runs = 1)
  void hibernateForgetsACrashedInstance(Broker broker) throws Exception {
    Map<?, ?> factories =
        (Map<?, ?>)
            ReflectionTestUtils.getField(SessionFactoryRegistry.INSTANCE, "sessionFactoryMap");
    int before = factories.size();

    placesAnOrder(broker);

    assertThat(factories).hasSize(before);
  }

  /** A service with no outbox gave this line. It still strikes, though the commit has grown. */
  @FaultTest(replay = "crash after sql:orders#1", runs = 1)
  void afterACrashThatOnceLostTheEvent(Broker broker) throws Exception {
    placesAnOrder(broker);
  }

  /** A probe that lived in the instance would lose what it has heard. */
  @FaultTest(replay = "crash after write:orders#2", runs = 1)
  void afterACrashThatFollowsAnEvent(Broker broker) throws Exception {
    placesAnOrder(broker);
    api.perform(post("/orders?reference=B&item=tea")).andExpect(status().isAccepted());
    broker.awaitIdle();

    assertThat(List.of(probe.events, listening.events, imported.events))
        .allSatisfy(heard -> assertThat(heard).containsOnly("A", "B"));
  }

  @FaultTest(replay = "restart after write:orders#1", runs = 1)
  void afterADeployment(Broker broker) throws Exception {
    placesAnOrder(broker);
  }

  private void placesAnOrder(Broker broker) throws Exception {
    api.perform(post("/orders?reference=A&item=tea")).andExpect(status().isAccepted());

    broker.awaitIdle();

    assertThat(orders.findAll())
        .map(order -> order.reference)
        .containsExactlyInAnyOrder("old", "A");
    assertThat(probe.events).containsOnly("A");
    verify(payments, atLeastOnce()).charge("A", 250);
  }

  static class Probe {
    final List<String> events = new CopyOnWriteArrayList<>();

    @KafkaListener(topics = "order-events", groupId = "probe")
    void hear(ConsumerRecord<String, String> event) {
      events.add(event.key());
    }
  }

  static class Imported {
    final List<String> events = new CopyOnWriteArrayList<>();

    @KafkaListener(topics = "order-events", groupId = "imported")
    void hear(ConsumerRecord<String, String> event) {
      events.add(event.key());
    }
  }

  @TestConfiguration
  static class Listening {
    final List<String> events = new CopyOnWriteArrayList<>();

    @KafkaListener(topics = "order-events", groupId = "listening")
    void hear(ConsumerRecord<String, String> event) {
      events.add(event.key());
    }
  }

  @TestConfiguration
  static class Probing {
    @Bean
    Probe probe() {
      return new Probe();
    }
  }
}
