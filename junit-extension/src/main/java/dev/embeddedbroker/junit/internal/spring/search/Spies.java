package dev.embeddedbroker.junit.internal.spring.search;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.Map;
import org.mockito.Mockito;
import org.mockito.invocation.Invocation;
import org.mockito.invocation.MockHandler;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.test.util.AopTestUtils;

/** Lets the test's spies stub and record the calls to each instance's own beans. Needs Mockito. */
record Spies(Map<String, Object> ofTest) implements BeanPostProcessor {
  static boolean isMock(Object bean) {
    return Mockito.mockingDetails(bean).isMock();
  }

  static boolean isSpy(Object bean) {
    return Mockito.mockingDetails(bean).isSpy();
  }

  @Override
  public Object postProcessAfterInitialization(Object bean, String name) {
    Object known = ofTest.get(name);
    if (known == null || isSpy(bean)) {
      return bean;
    }
    Object spy = AopTestUtils.getUltimateTargetObject(known);
    return Mockito.mock(
        bean.getClass(),
        Mockito.withSettings()
            .stubOnly()
            .spiedInstance(bean)
            .defaultAnswer(
                call -> {
                  // A reset gives the spy a new handler.
                  MockHandler<?> handler = Mockito.mockingDetails(spy).getMockHandler();
                  return handler.handle(asIfOn(spy, (Invocation) call));
                }));
  }

  /** Stubs match by the mock, and the real method is still the instance's. */
  private static Invocation asIfOn(Object spy, Invocation call) {
    return (Invocation)
        Proxy.newProxyInstance(
            Invocation.class.getClassLoader(),
            new Class<?>[] {Invocation.class},
            (proxy, method, arguments) -> {
              try {
                return switch (method.getName()) {
                  case "getMock" -> spy;
                  case "equals" -> proxy == arguments[0];
                  default -> method.invoke(call, arguments);
                };
              } catch (InvocationTargetException e) {
                throw e.getTargetException();
              }
            });
  }
}
