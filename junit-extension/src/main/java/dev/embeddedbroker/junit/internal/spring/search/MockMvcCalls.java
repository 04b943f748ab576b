package dev.embeddedbroker.junit.internal.spring.search;

import java.lang.reflect.Array;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.Objects;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.test.util.ReflectionTestUtils;
import org.springframework.util.ClassUtils;

/**
 * Passes the requests of the test's {@code MockMvc} bean to the newest instance. The class is
 * final, so this takes the place of its filters. Reflection spares us a dependency on the servlet
 * API.
 */
final class MockMvcCalls {
  private static final String MOCK_MVC = "org.springframework.test.web.servlet.MockMvc";
  private static final String FILTERS = "filters";

  private MockMvcCalls() {}

  static void forward(ConfigurableApplicationContext context, Instances instances) {
    for (String name : context.getBeanFactory().getSingletonNames()) {
      Object bean = context.getBeanFactory().getSingleton(name);
      if (bean != null && bean.getClass().getName().equals(MOCK_MVC)) {
        Class<?> filter = field(bean, FILTERS).getClass().getComponentType();
        Object filters = Array.newInstance(filter, 1);
        Array.set(
            filters,
            0,
            Proxy.newProxyInstance(
                filter.getClassLoader(), new Class<?>[] {filter}, forwarding(name, instances)));
        ReflectionTestUtils.setField(bean, FILTERS, filters);
      }
    }
  }

  private static InvocationHandler forwarding(String name, Instances instances) {
    return (proxy, method, arguments) -> {
      if (method.getDeclaringClass() == Object.class) {
        return method.invoke(name, arguments);
      }
      if (!method.getName().equals("doFilter")) {
        return null;
      }
      ContextInstance instance = instances.await();
      try {
        return instance.call(
            () ->
                serve(
                    instance.context().getBean(name),
                    arguments[0],
                    arguments[1],
                    method.getParameterTypes()));
      } catch (InvocationTargetException e) {
        throw e.getTargetException();
      }
    };
  }

  private static Object serve(Object mockMvc, Object request, Object response, Class<?>[] types)
      throws ReflectiveOperationException {
    ClassLoader loader = mockMvc.getClass().getClassLoader();
    Class<?> chain = ClassUtils.forName("org.springframework.mock.web.MockFilterChain", loader);
    Object filters = field(mockMvc, FILTERS);
    return chain
        .getMethod("doFilter", types[0], types[1])
        .invoke(
            chain
                .getConstructor(
                    ClassUtils.forName("jakarta.servlet.Servlet", loader), filters.getClass())
                .newInstance(field(mockMvc, "servlet"), filters),
            request,
            response);
  }

  private static Object field(Object mockMvc, String name) {
    return Objects.requireNonNull(ReflectionTestUtils.getField(mockMvc, name));
  }
}
