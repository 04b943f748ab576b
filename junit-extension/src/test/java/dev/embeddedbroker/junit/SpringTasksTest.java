package dev.embeddedbroker.junit;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.embeddedbroker.Broker;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.JRE;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.core.task.SimpleAsyncTaskExecutor;
import org.springframework.kafka.annotation.KafkaListener;
import org.springframework.kafka.core.KafkaTemplate;
import org.springframework.scheduling.TaskScheduler;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.AsyncConfigurer;
import org.springframework.scheduling.annotation.EnableAsync;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.scheduling.annotation.SchedulingConfigurer;
import org.springframework.scheduling.concurrent.SimpleAsyncTaskScheduler;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;
import org.springframework.scheduling.concurrent.ThreadPoolTaskScheduler;
import org.springframework.test.context.junit.jupiter.SpringJUnitConfig;

/** Work that a context does in its executors and scheduled tasks, unseen by the broker. */
@Isolated("Looks at every thread of the JVM")
class SpringTasksTest {
  /** Longer than any pause that a wait makes by itself once a group has run. */
  private static final long WORK_MILLIS = 400;

  private static void work() {
    new CompletableFuture<>().completeOnTimeout(true, WORK_MILLIS, MILLISECONDS).join();
  }

  @EnableScheduling
  static class Outbox extends ListenerBeans {
    final Queue<String> rows = new ConcurrentLinkedQueue<>();
    @Autowired ApplicationContext context;

    @KafkaListener(topics = "orders", groupId = "shop")
    void take(String order) {
      rows.add(order);
    }

    @Scheduled(fixedRate = WORK_MILLIS)
    @SuppressWarnings("unchecked")
    void relayOneRow() {
      Optional.ofNullable(rows.poll())
          .ifPresent(row -> context.getBean(KafkaTemplate.class).send("events", row).join());
    }

    @Scheduled(fixedRate = 3_600_000)
    void tidyUp() {}
  }

  @SpringJUnitConfig(Outbox.class)
  @EmbeddedBroker(topics = {"orders", "events"})
  @TestMethodOrder(MethodOrderer.OrderAnnotation.class)
  static class Relayed {
    @Test
    @Order(1)
    void assertionSeesTheEvent(Broker broker) {
      broker.topic("orders").send("1", "tea");
      assertThatThrownBy(broker.topic("events")::assertStaysEmpty)
          .hasMessageContaining("1 record(s)");
    }

    @Test
    @Order(2)
    void leavesRowsBehind(@Autowired Outbox outbox) {
      outbox.rows.add("tea");
      outbox.rows.add("cake");
    }

    @Test
    @Order(3)
    void getsNoneOfThem(Broker broker, @Autowired Outbox outbox) {
      assertThat(outbox.rows).isEmpty();
      assertThat(broker.topic("events").records()).isEmpty();
    }
  }

  static class ThreadPerTurn {
    @Bean
    TaskScheduler taskScheduler() {
      return new SimpleAsyncTaskScheduler();
    }
  }

  @SpringJUnitConfig(ThreadPerTurn.class)
  static class RelayedByNewThreads extends Relayed {}

  @ParameterizedTest
  @ValueSource(classes = {Relayed.class, RelayedByNewThreads.class})
  void outboxIsRelayedWithinItsTest(Class<?> tests) {
    SpringRuns.of(tests).passed(3);
  }

  @EnableScheduling
  static class Stages {
    final AtomicInteger reached = new AtomicInteger();

    // One thread runs them in this order, so each stage has just missed the one before it.
    @Bean
    SchedulingConfigurer lastStageFirst() {
      return tasks ->
          IntStream.of(4, 3, 2, 1)
              .forEach(
                  stage ->
                      tasks.addFixedRateTask(
                          () -> reached.compareAndSet(stage, stage + 1), Duration.ofMillis(200)));
    }
  }

  @SpringJUnitConfig(Stages.class)
  @EmbeddedBroker
  static class Staged {
    @Test
    void test(Broker broker, @Autowired Stages stages) {
      stages.reached.set(1);
      broker.awaitIdle();
      assertThat(stages.reached).hasValue(5);
    }
  }

  @Test
  void workIsFollowedThroughAChainOfScheduledTasks() {
    SpringRuns.of(Staged.class).passed(1);
  }

  static class VirtualThreads {
    @Bean(destroyMethod = "shutdownNow")
    ExecutorService virtual() throws ReflectiveOperationException {
      return (ExecutorService)
          Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
    }
  }

  @SpringJUnitConfig({HandingOver.class, VirtualThreads.class})
  @EmbeddedBroker(topics = {"orders", "events"})
  static class HandedToAVirtualThread {
    @Test
    void test(Broker broker) {
      broker.topic("orders").send("1", "virtual");
      broker.awaitIdle();
      assertThat(broker.topic("events").records()).hasSize(1);
    }
  }

  @Test
  @EnabledForJreRange(min = JRE.JAVA_21)
  void workOnVirtualThreadsIsAwaited() {
    SpringRuns.of(HandedToAVirtualThread.class).passed(1);
  }

  static class Later {
    @Async
    void run(Runnable task) {
      task.run();
    }
  }

  @EnableAsync
  @Import(Later.class)
  static class NoExecutorBean implements AsyncConfigurer {
    @Override
    public Executor getAsyncExecutor() {
      return new SimpleAsyncTaskExecutor();
    }
  }

  static class HandingOver extends ListenerBeans implements DisposableBean {
    final ExecutorService field = Executors.newFixedThreadPool(2);
    @Autowired ApplicationContext context;

    @Bean
    ThreadPoolTaskExecutor springPool() {
      return new ThreadPoolTaskExecutor();
    }

    @Bean
    ThreadPoolTaskScheduler scheduler() {
      return new ThreadPoolTaskScheduler();
    }

    @Bean(destroyMethod = "shutdownNow")
    ExecutorService single() {
      return Executors.newSingleThreadExecutor();
    }

    @Bean(destroyMethod = "shutdownNow")
    ExecutorService forkJoin() {
      return new ForkJoinPool(1);
    }

    @KafkaListener(topics = "orders", groupId = "shop")
    @SuppressWarnings("unchecked")
    void take(String way) {
      Runnable send = () -> context.getBean(KafkaTemplate.class).send("events", way);
      Runnable task =
          () -> {
            work();
            send.run();
          };
      switch (way) {
        case "field" -> field.execute(task);
        case "async" -> context.getBean(Later.class).run(task);
        case "delayed" ->
            context
                .getBean(TaskScheduler.class)
                .schedule(send, Instant.now().plusMillis(WORK_MILLIS));
        default -> context.getBean(way, Executor.class).execute(task);
      }
    }

    @Override
    public void destroy() {
      field.shutdownNow();
    }
  }

  @SpringJUnitConfig({HandingOver.class, NoExecutorBean.class})
  @EmbeddedBroker(topics = {"orders", "events"})
  static class HandedOver {
    @ParameterizedTest
    @ValueSource(
        strings = {"springPool", "scheduler", "single", "forkJoin", "field", "async", "delayed"})
    void test(String way, Broker broker) {
      broker.topic("orders").send("1", way);
      broker.awaitIdle();
      assertThat(broker.topic("events").records()).hasSize(1);
    }

    @Test
    void failureNamesTheExecutor(Broker broker, @Autowired HandingOver application) {
      var held = new CompletableFuture<>();
      application.field.execute(held::join);
      try {
        assertThatThrownBy(() -> broker.awaitIdle(Duration.ofMillis(200)))
            .hasMessageContaining("The executor HandingOver.field has 1 unfinished task");
      } finally {
        held.complete(true);
      }
    }
  }

  @Test
  void workThatAListenerHandsOverIsAwaited() {
    SpringRuns.of(HandedOver.class).passed(8);
  }

  @EnableScheduling
  static class NeverAtRest extends ListenerBeans implements DisposableBean {
    final ExecutorService pool = Executors.newFixedThreadPool(2);
    final ExecutorService single = Executors.newSingleThreadExecutor();
    final CountDownLatch closed = new CountDownLatch(1);
    @Autowired Broker broker;

    NeverAtRest() {
      pool.submit(this::loop);
      single.submit(this::loop);
    }

    Object loop() throws InterruptedException {
      closed.await();
      return true;
    }

    @Scheduled(fixedDelay = WORK_MILLIS)
    void beat() {
      broker.topic("beats").send("1", "alive");
    }

    @KafkaListener(topics = "beats", groupId = "monitor")
    void hear(String beat) {}

    @Override
    public void destroy() {
      closed.countDown();
      pool.shutdown();
      single.shutdown();
    }
  }

  @SpringJUnitConfig(NeverAtRest.class)
  @EmbeddedBroker(topics = {"beats", "events"})
  static class Beating {
    @RepeatedTest(2)
    void test(Broker broker) {
      broker.topic("events").assertStaysEmpty();
    }
  }

  @Test
  void loopsAndHeartbeatsFailNoTest() {
    SpringRuns.of(Map.of("embeddedbroker.timeout", "8s"), Beating.class).passed(2);
  }
}
