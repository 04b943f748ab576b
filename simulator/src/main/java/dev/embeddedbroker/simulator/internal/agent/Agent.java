package dev.embeddedbroker.simulator.internal.agent;

import java.lang.instrument.Instrumentation;
import org.jspecify.annotations.Nullable;

/** All that the agent's jar holds. It only keeps the JVM's key, so any class loader can take it. */
public final class Agent {
  public static volatile @Nullable Instrumentation instrumentation;

  private Agent() {}

  public static void premain(@Nullable String options, Instrumentation given) {
    instrumentation = given;
  }

  public static void agentmain(@Nullable String options, Instrumentation given) {
    instrumentation = given;
  }

  /**
   * Attaches the jar to a process. A JVM may not do that to itself, so this runs in a second one.
   */
  public static void main(String[] arguments) throws ReflectiveOperationException {
    Class<?> machine = Class.forName("com.sun.tools.attach.VirtualMachine");
    Object target = machine.getMethod("attach", String.class).invoke(null, arguments[0]);
    try {
      machine.getMethod("loadAgent", String.class).invoke(target, arguments[1]);
    } finally {
      machine.getMethod("detach").invoke(target);
    }
  }
}
