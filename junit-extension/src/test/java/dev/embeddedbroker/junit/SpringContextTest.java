package dev.embeddedbroker.junit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.junit.SpringRuns.NoBeans;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.config.ConfigResource;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.parallel.Isolated;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.PropertySource;
import org.springframework.core.annotation.AliasFor;
import org.springframework.core.env.Environment;
import org.springframework.kafka.test.EmbeddedKafkaBroker;
import org.springframework.test.annotation.DirtiesContext;
import org.springframework.test.annotation.DirtiesContext.ClassMode;
import org.springframework.test.context.ContextConfiguration;
import org.springframework.test.context.ContextHierarchy;
import org.springframework.test.context.TestPropertySource;
import org.springframework.test.context.junit.jupiter.SpringExtension;
import org.springframework.test.context.junit.jupiter.SpringJUnitConfig;

/** Which context has which broker, and what its Environment says. */
@Isolated("Looks at every thread of the JVM")
class SpringContextTest {
  abstract static class Wired {
    @Autowired Environment environment;
    @Autowired Broker bean;
    Broker field;

    @BeforeEach
    void fieldIsFilledByNow() {
      assertThat(field).isSameAs(bean);
    }

    @Test
    void test(Broker parameter) {
      Run.note(parameter);
      assertThat(parameter).isSameAs(bean);
      assertThat(bean.topic("orders").exists()).isTrue();
      assertThat(environment.getProperty("spring.kafka.bootstrap-servers"))
          .isEqualTo(environment.getProperty("spring.embedded.kafka.brokers"))
          .isEqualTo(bean.bootstrapServers());
      assertThat(System.getProperties().stringPropertyNames())
          .noneMatch(name -> name.contains("kafka.b"));
    }
  }

  @SpringJUnitConfig(NoBeans.class)
  @EmbeddedBroker(topics = "orders")
  static class SpringFirst extends Wired {}

  @EmbeddedBroker(topics = "orders")
  @SpringJUnitConfig(NoBeans.class)
  static class BrokerFirst extends Wired {}

  static class Subclass extends BrokerFirst {}

  @Retention(RetentionPolicy.RUNTIME)
  @SpringJUnitConfig(NoBeans.class)
  @EmbeddedBroker
  @interface KafkaTest {
    @AliasFor(annotation = EmbeddedBroker.class)
    String[] topics();
  }

  @KafkaTest(topics = "orders")
  static class Composed extends Wired {}

  @Test
  void equalAnnotationsShareABrokerHoweverTheyAreDeclared() {
    SpringRuns.of(SpringFirst.class, BrokerFirst.class, Subclass.class, Composed.class)
        .passed(4)
        .usedBrokers(1);
  }

  static class Outer extends SpringFirst {
    @Nested
    class Inherits extends Wired {}

    @Nested
    @EmbeddedBroker(topics = {"orders", "more"})
    class HasItsOwn extends Wired {
      @Override
      @BeforeEach
      void fieldIsFilledByNow() {
        assertThat(field.topic("more").exists()).isTrue();
      }
    }

    @Override
    void fieldIsFilledByNow() {}
  }

  @Test
  void nestedClassSharesTheBrokerUnlessItDeclaresItsOwn() {
    SpringRuns.of(Outer.class).passed(3).usedBrokers(2);
  }

  @DirtiesContext(classMode = ClassMode.BEFORE_EACH_TEST_METHOD)
  static class DirtyBefore extends BrokerFirst {
    @Test
    void another() {
      Run.note(field);
    }
  }

  @Test
  void contextThatIsReplacedBeforeATestBringsItsOwnBroker() {
    SpringRuns.of(DirtyBefore.class).passed(2).usedBrokers(2);
  }

  static class OtherLevel {}

  @ExtendWith(SpringExtension.class)
  @ContextHierarchy({
    @ContextConfiguration(classes = NoBeans.class),
    @ContextConfiguration(classes = OtherLevel.class)
  })
  @EmbeddedBroker(topics = "orders")
  static class Hierarchy extends Wired {
    @Test
    void parent(ApplicationContext context) {
      Run.note(context.getParent().getBean(Broker.class));
    }
  }

  @Test
  void levelsOfAHierarchyShareABroker() {
    SpringRuns.of(Hierarchy.class).passed(2).usedBrokers(1);
  }

  @SpringJUnitConfig(NoBeans.class)
  @EmbeddedBroker
  @TestInstance(TestInstance.Lifecycle.PER_CLASS)
  static class Constructed {
    static Broker shared;
    final Broker broker;

    @Autowired
    Constructed(Broker broker, EmbeddedKafkaBroker kafka) {
      this.broker = broker;
      assertThat(kafka.getBrokersAsString()).isEqualTo(broker.bootstrapServers());
    }

    @BeforeAll
    void addTopic(EmbeddedKafkaBroker kafka) {
      assertThat(shared).isSameAs(broker);
      kafka.addTopics("added");
    }

    @Test
    void test(Admin admin) throws Exception {
      assertThat(admin.listTopics().names().get()).containsExactly("added");
    }
  }

  @Test
  void autowiredConstructorsAndClassLevelCallbacksGetTheBroker() {
    SpringRuns.of(Constructed.class).passed(1);
  }

  @SpringJUnitConfig(NoBeans.class)
  @TestPropertySource(
      properties = {
        "app.topic=orders",
        "app.servers=elsewhere",
        "spring.kafka.properties.sasl.mechanism=OWN"
      })
  @EmbeddedBroker(
      topics = "${app.topic}",
      partitions = 3,
      config = "message.max.bytes=${app.limit:2048}",
      users = "alice=secret",
      bootstrapServersProperty = "app.servers")
  static class Configured {
    @Test
    void test(Broker broker, Admin admin, @Autowired Environment environment) throws Exception {
      assertThat(broker.topic("orders").partitionCount()).isEqualTo(3);
      var node = new ConfigResource(ConfigResource.Type.BROKER, "0");
      var config = admin.describeConfigs(List.of(node)).all().get().get(node);
      assertThat(config.get("message.max.bytes").value()).isEqualTo("2048");
      assertThat(config.get("num.partitions").value()).isEqualTo("3");
      assertThat(environment.getProperty("app.servers")).isEqualTo(broker.bootstrapServers());
      assertThat(environment.getProperty("spring.kafka.bootstrap-servers"))
          .isEqualTo(broker.bootstrapServers());
      assertThat(environment.getProperty("spring.kafka.properties.sasl.jaas.config"))
          .isEqualTo(broker.clientConfig().get("sasl.jaas.config"));
      assertThat(environment.getProperty("spring.kafka.properties.sasl.mechanism"))
          .isEqualTo("OWN");
      assertThat(environment.getProperty("spring.kafka.consumer.auto-offset-reset")).isNull();
    }
  }

  @PropertySource("classpath:spring-application.properties")
  static class OwnProperties {}

  @SpringJUnitConfig(OwnProperties.class)
  @EmbeddedBroker
  static class Outranked {
    @Test
    void test(@Autowired Environment environment) {
      assertThat(environment.getProperty("spring.kafka.consumer.auto-offset-reset"))
          .isEqualTo("none");
    }
  }

  @Test
  void environmentAndAnnotationFeedEachOther() {
    SpringRuns.of(Configured.class, Outranked.class).passed(2);
  }

  static class LastWords {
    static final AtomicBoolean HEARD = new AtomicBoolean();

    @Bean
    DisposableBean client(ApplicationContext context) {
      Broker broker = context.getBean(Broker.class);
      return () -> HEARD.set(broker.topic("orders").exists());
    }
  }

  @SpringJUnitConfig(LastWords.class)
  @EmbeddedBroker(topics = "orders")
  static class Closing extends Wired {}

  @Test
  void brokerOutlivesEveryOtherBean() {
    SpringRuns.of(Closing.class).passed(1).usedBrokers(1);
    assertThat(LastWords.HEARD).isTrue();
  }

  @EmbeddedBroker(
      topics = "orders",
      config = {"listeners=PLAINTEXT://localhost:9092", "port=9092"})
  static class Migrated extends SpringFirst {}

  @Test
  void usualBrokerPropertiesOfEmbeddedKafkaAreAccepted() {
    SpringRuns.of(Migrated.class).passed(1).usedBrokers(1);
  }

  @SpringJUnitConfig(NoBeans.class)
  static class NoBroker {
    @Test
    void test(ApplicationContext context) {
      assertThat(context.getBeansOfType(Broker.class)).isEmpty();
      assertThat(context.getEnvironment().getProperty("spring.kafka.consumer.auto-offset-reset"))
          .isNull();
    }
  }

  static class OnMethod extends NoBroker {
    @Test
    @EmbeddedBroker
    void annotated() {}
  }

  @Test
  void springTestWithNoAnnotationIsUndisturbed() {
    SpringRuns.of(NoBroker.class).passed(1);
  }

  @Test
  void annotationOnAMethodIsRefused() {
    assertThat(SpringRuns.of(OnMethod.class).failure())
        .hasMessageContaining(
            "@EmbeddedBroker on OnMethod.annotated cannot reach the application context");
  }

  @SpringJUnitConfig(NoBeans.class)
  @EmbeddedBroker(topics = "${missing}", users = "alice=hunter2")
  static class Unresolved {
    @Test
    void test() {}
  }

  @Test
  void missingPlaceholderIsNamedAndPasswordsAreNot() {
    assertThat(SpringRuns.of(Unresolved.class).failure())
        .hasMessageNotContaining("hunter2")
        .cause()
        .hasMessageContainingAll("@EmbeddedBroker on Unresolved", "'missing'");
  }

  @EmbeddedBroker(bootstrapServersProperty = "app.servers")
  static class NoContext {
    @Test
    void test() {}
  }

  @Test
  void namedPropertyIsRefusedWithNoContextToPutItIn() {
    assertThat(Run.of(NoContext.class).failure())
        .hasMessageContaining("bootstrapServersProperty needs a Spring test");
  }
}
