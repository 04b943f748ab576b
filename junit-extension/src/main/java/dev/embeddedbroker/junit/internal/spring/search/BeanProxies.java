package dev.embeddedbroker.junit.internal.spring.search;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.aop.support.AopUtils;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.test.util.AopTestUtils;
import org.springframework.test.util.ReflectionTestUtils;
import org.springframework.util.ReflectionUtils;

/** Gives the test stand-ins for the application's beans, which lead to the newest instance. */
final class BeanProxies {
  /** The beans of libraries that tell of the running application. */
  private static final List<String> OF_AN_INSTANCE =
      List.of(
          "org.springframework.kafka.config.KafkaListenerEndpointRegistry",
          "org.springframework.kafka.config.StreamsBuilderFactoryBean",
          "org.springframework.kafka.streams.KafkaStreamsInteractiveQueryService");

  private final ConfigurableListableBeanFactory beans;
  private final Instances instances;
  private final Map<String, Object> originals = new LinkedHashMap<>();
  private final Map<Object, String> names = new IdentityHashMap<>();
  private final Map<String, Object> proxies = new ConcurrentHashMap<>();
  private final Map<String, Consumer<ContextInstance>> fieldsOfFinalClasses =
      new ConcurrentHashMap<>();

  BeanProxies(ConfigurableApplicationContext context, Instances instances) {
    this.beans = context.getBeanFactory();
    this.instances = instances;
  }

  void install(BeanRoles roles) {
    originals.putAll(roles.own);
    // The database is the same for all, and a query must not fail because of a crash.
    originals
        .values()
        .removeIf(
            bean ->
                BeanRoles.isAnnotated(
                    BeanRoles.classOf(bean), "org.springframework.stereotype.Repository"));
    for (String name : beans.getBeanDefinitionNames()) {
      Object bean = beans.getSingleton(name);
      if (bean != null && OF_AN_INSTANCE.contains(bean.getClass().getName())) {
        originals.put(name, bean);
      }
    }
    originals.forEach(
        (name, bean) -> {
          names.put(bean, name);
          if (AopUtils.isJdkDynamicProxy(bean) || canBeExtended(BeanRoles.classOf(bean))) {
            proxies.put(name, proxyFor(name, bean));
          }
        });
    proxies.forEach(this::replaceSingleton);
    instances.whenOneTakesOver(this::follow);
  }

  void uninstall() {
    proxies
        .keySet()
        .forEach(name -> replaceSingleton(name, Objects.requireNonNull(originals.get(name))));
  }

  void replaceFieldsOf(Object test) {
    ReflectionUtils.doWithFields(
        test.getClass(),
        field -> {
          String name = field.trySetAccessible() ? names.get(field.get(test)) : null;
          if (name != null && proxies.containsKey(name)) {
            field.set(test, proxies.get(name));
          } else if (name != null) {
            Consumer<ContextInstance> fill =
                instance -> ReflectionUtils.setField(field, test, beanOf(instance, name));
            fieldsOfFinalClasses.put(field.toString(), fill);
            fill.accept(instances.await());
          }
        },
        field -> !Modifier.isStatic(field.getModifiers()));
  }

  /** A field cannot be intercepted, so a stand-in gets the values that the instance's bean has. */
  private void follow(ContextInstance instance) {
    proxies.forEach(
        (name, proxy) -> {
          Object bean = instance.context().getBeanFactory().getSingleton(name);
          if (bean != null && !AopUtils.isJdkDynamicProxy(proxy)) {
            Object target = AopTestUtils.getUltimateTargetObject(bean);
            ReflectionUtils.doWithFields(
                BeanRoles.classOf(bean),
                field -> field.set(proxy, field.get(target)),
                field -> !Modifier.isStatic(field.getModifiers()) && field.trySetAccessible());
          }
        });
    fieldsOfFinalClasses.values().forEach(fill -> fill.accept(instance));
  }

  private Object proxyFor(String name, Object bean) {
    ProxyFactory factory = new ProxyFactory();
    if (AopUtils.isJdkDynamicProxy(bean)) {
      factory.setInterfaces(AopProxyUtils.proxiedUserInterfaces(bean));
    } else {
      factory.setTargetClass(BeanRoles.classOf(bean));
      factory.setProxyTargetClass(true);
    }
    factory.addAdvice((MethodInterceptor) call -> forward(name, call));
    return factory.getProxy(beans.getBeanClassLoader());
  }

  private @Nullable Object forward(String name, MethodInvocation call) throws Throwable {
    Method method = call.getMethod();
    ReflectionUtils.makeAccessible(method);
    ContextInstance instance = instances.await();
    try {
      return instance.call(() -> method.invoke(beanOf(instance, name), call.getArguments()));
    } catch (InvocationTargetException e) {
      throw e.getTargetException();
    }
  }

  private static Object beanOf(ContextInstance instance, String name) {
    Object bean = instance.context().getBeanFactory().getSingleton(name);
    return bean != null ? bean : instance.context().getBean(name);
  }

  private static boolean canBeExtended(Class<?> type) {
    return !Modifier.isFinal(type.getModifiers()) && !type.isSealed() && !type.isHidden();
  }

  // To destroy the singleton would close every bean that depends on it.
  private void replaceSingleton(String name, Object bean) {
    ReflectionTestUtils.invokeMethod(beans, "removeSingleton", name);
    beans.registerSingleton(name, bean);
  }
}
