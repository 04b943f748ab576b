package dev.embeddedbroker.junit.internal.spring.search;

import dev.embeddedbroker.junit.internal.spring.BrokerCustomizer;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.context.Lifecycle;
import org.springframework.context.Phased;
import org.springframework.context.SmartLifecycle;
import org.springframework.kafka.config.KafkaListenerEndpointRegistry;
import org.springframework.kafka.listener.MessageListenerContainer;
import org.springframework.kafka.listener.adapter.MessagingMessageListenerAdapter;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;
import org.springframework.scheduling.config.ScheduledTaskHolder;
import org.springframework.test.util.ReflectionTestUtils;

/**
 * Stops all that the test's context does by itself. What the test may call keeps working: its
 * database, its templates and its repositories.
 */
record Standby(ConfigurableListableBeanFactory beans, BeanRoles roles) {
  private static final long LONGEST_STOP_SECONDS = 30;

  void stopWork() {
    List<Object> singletons =
        Stream.of(beans.getSingletonNames())
            .filter(name -> !roles.lasting.containsKey(name))
            .map(beans::getSingleton)
            .filter(Objects::nonNull)
            .toList();
    singletons.stream()
        .filter(ScheduledTaskHolder.class::isInstance)
        .flatMap(holder -> ((ScheduledTaskHolder) holder).getScheduledTasks().stream())
        .forEach(task -> task.cancel(false));
    singletons.stream()
        .filter(Lifecycle.class::isInstance)
        .map(Lifecycle.class::cast)
        .filter(bean -> bean.isRunning() && worksByItself(bean))
        .sorted(Comparator.comparingInt(Standby::phaseOf).reversed())
        .forEach(this::stop);
    // That ends the threads of the application's own beans, and frees their files.
    roles.own.forEach(beans::destroyBean);
  }

  // Connections start in phase 0 or before, and what uses them afterwards.
  private boolean worksByItself(Lifecycle bean) {
    return roles.own.containsValue(bean)
        || (phaseOf(bean) > 0 && !(bean instanceof ThreadPoolTaskExecutor));
  }

  private void stop(Lifecycle bean) {
    if (BrokerCustomizer.hasSpringKafka() && Listeners.areIn(bean)) {
      Listeners.stopAllButProbes(bean, roles);
    } else if (bean instanceof SmartLifecycle smart) {
      // Some know no other way to stop.
      CompletableFuture<Boolean> stopped = new CompletableFuture<>();
      smart.stop(() -> stopped.complete(true));
      stopped.completeOnTimeout(false, LONGEST_STOP_SECONDS, TimeUnit.SECONDS).join();
    } else {
      bean.stop();
    }
  }

  private static int phaseOf(Lifecycle bean) {
    return bean instanceof Phased phased ? phased.getPhase() : 0;
  }

  /** Apart, because it needs spring-kafka. */
  private static final class Listeners {
    static boolean areIn(Lifecycle bean) {
      return bean instanceof KafkaListenerEndpointRegistry;
    }

    /** A listener of the test's own runs here and in no instance. */
    static void stopAllButProbes(Lifecycle registry, BeanRoles roles) {
      for (MessageListenerContainer container :
          ((KafkaListenerEndpointRegistry) registry).getListenerContainers()) {
        if (!(container.getContainerProperties().getMessageListener()
                instanceof MessagingMessageListenerAdapter<?, ?> adapter
            && roles.lasting.containsValue(ReflectionTestUtils.getField(adapter, "bean")))) {
          container.stop();
        }
      }
    }
  }
}
