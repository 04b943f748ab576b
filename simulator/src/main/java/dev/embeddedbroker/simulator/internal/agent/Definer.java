package dev.embeddedbroker.simulator.internal.agent;

import java.security.ProtectionDomain;

/**
 * Defines classes in the boot loader. It is loaded by a loader of its own, so that the JDK's
 * internals are opened to it alone and not to the user's libraries, which would notice.
 */
public final class Definer {
  private Definer() {}

  public static void define(String name, byte[] bytes) throws ReflectiveOperationException {
    Class<?> unsafe = Class.forName("jdk.internal.misc.Unsafe");
    unsafe
        .getMethod(
            "defineClass",
            String.class,
            byte[].class,
            int.class,
            int.class,
            ClassLoader.class,
            ProtectionDomain.class)
        .invoke(
            unsafe.getMethod("getUnsafe").invoke(null), name, bytes, 0, bytes.length, null, null);
  }
}
