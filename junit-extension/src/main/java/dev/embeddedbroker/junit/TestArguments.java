package dev.embeddedbroker.junit;

import java.lang.reflect.Executable;
import java.lang.reflect.Method;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolutionException;

/** Tells the parameters that a parameterized test's source fills, which are not ours to resolve. */
final class TestArguments {
  private static final String PARAMS = "org.junit.jupiter.params.";

  private TestArguments() {}

  static boolean supply(ParameterContext parameter, ExtensionContext context) {
    if (!context.getUniqueId().contains("-template-invocation:")) {
      return false;
    }
    Executable executable = parameter.getDeclaringExecutable();
    // By reflection, because junit-jupiter-params is optional, and tells this only from 5.13 on.
    for (String name : List.of("ParameterInfo", "support.ParameterInfo")) {
      try {
        Class<?> type = Class.forName(PARAMS + name, true, context.getClass().getClassLoader());
        Object info = type.getMethod("get", ExtensionContext.class).invoke(null, context);
        return info != null
            && executable.equals(ask(type, info, "getDeclarations", "getSourceElement"))
            && parameter.getIndex() < (int) ask(type, info, "getArguments", "size");
      } catch (ClassNotFoundException older) {
        continue;
      } catch (ReflectiveOperationException e) {
        throw new ParameterResolutionException("Cannot count the test's arguments", e);
      }
    }
    // Arguments come first, and there is at least one.
    return parameter.getIndex() == 0
        && Stream.of(executable.getAnnotations())
            .anyMatch(each -> each.annotationType().getName().equals(PARAMS + "ParameterizedTest"));
  }

  private static Object ask(Class<?> type, Object info, String part, String question)
      throws ReflectiveOperationException {
    Method getter = type.getMethod(part);
    return getter.getReturnType().getMethod(question).invoke(getter.invoke(info));
  }
}
