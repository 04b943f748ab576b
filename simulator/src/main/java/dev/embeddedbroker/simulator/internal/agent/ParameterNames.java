package dev.embeddedbroker.simulator.internal.agent;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/**
 * Keeps the names of parameters. Before release 20, the JVM leaves them out of a class that it
 * hands to an agent a second time (JDK-8240908), and frameworks such as Spring go by them.
 */
final class ParameterNames {
  private record Parameter(@Nullable String name, int access) {}

  private final Map<String, List<Parameter>> byMethod = new HashMap<>();

  /** Takes the class as it was compiled. */
  ParameterNames(byte[] original) {
    new ClassReader(original)
        .accept(
            new ClassVisitor(Opcodes.ASM9) {
              @Override
              public MethodVisitor visitMethod(
                  int access,
                  String method,
                  String descriptor,
                  @Nullable String signature,
                  String @Nullable [] exceptions) {
                return new MethodVisitor(Opcodes.ASM9) {
                  @Override
                  public void visitParameter(@Nullable String name, int flags) {
                    byMethod
                        .computeIfAbsent(method + descriptor, key -> new ArrayList<>())
                        .add(new Parameter(name, flags));
                  }
                };
              }
            },
            ClassReader.SKIP_CODE);
  }

  boolean isEmpty() {
    return byMethod.isEmpty();
  }

  /** Writes the method's names, in place of any that the JVM has kept. */
  MethodVisitor restoring(MethodVisitor next, String method, String descriptor) {
    List<Parameter> parameters = byMethod.get(method + descriptor);
    if (parameters == null) {
      return next;
    }
    for (Parameter parameter : parameters) {
      next.visitParameter(parameter.name, parameter.access);
    }
    return new MethodVisitor(Opcodes.ASM9, next) {
      @Override
      public void visitParameter(@Nullable String name, int access) {}
    };
  }
}
