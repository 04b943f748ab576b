package dev.embeddedbroker.simulator.internal.agent;

import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.lang.reflect.Method;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.commons.ClassRemapper;
import org.objectweb.asm.commons.Remapper;

/** Puts the package {@code boot} where the JDK's own classes can call it. */
final class BootClasses {
  static final String PACKAGE = "dev/embeddedbroker/simulator/internal/boot/";
  static final String JDK = "sun/nio/ch/EmbeddedBrokerJdk";

  private static final List<String> CLASSES =
      List.of(
          "Jdk",
          "Alarm",
          "Alarms",
          "Blocking",
          "Calls",
          "Clients",
          "Clock",
          "Crashed",
          "Delay",
          "Frames",
          "Instance",
          "Laps",
          "Locks",
          "Member",
          "Members",
          "Monitors",
          "Safeguard",
          "Selecting",
          "Skipper",
          "Sockets",
          "Stops",
          "Tasks",
          "WeakTable");

  private static final String STAND_INS = PACKAGE + "StandIns";
  private static final Map<String, String> PACKAGE_OF_STAND_IN =
      Map.of(
          "Unsafe",
          "jdk/internal/misc/",
          "VM",
          "jdk/internal/misc/",
          "Continuation",
          "jdk/internal/vm/",
          "SharedSecrets",
          "jdk/internal/access/",
          "JavaLangAccess",
          "jdk/internal/access/");

  private BootClasses() {}

  /** Returns false if another copy of this library has defined them. */
  static boolean define(Instrumentation instrumentation)
      throws IOException, ReflectiveOperationException {
    if (areDefined()) {
      return false;
    }
    Class<?> definer =
        new OwnLoader().define(bytesOf("dev/embeddedbroker/simulator/internal/agent/Definer"));
    export(instrumentation, "jdk.internal.misc", definer.getModule());
    Method define = definer.getMethod("define", String.class, byte[].class);
    List<String> defined = new ArrayList<>();
    Deque<String> left = new ArrayDeque<>(CLASSES.stream().map(name -> PACKAGE + name).toList());
    while (!left.isEmpty()) {
      String name = left.remove();
      byte[] bytes = forTheJdk(bytesOf(name), left);
      defined.add(realName(name).replace('/', '.'));
      define.invoke(null, realName(name).replace('/', '.'), bytes);
    }
    export(instrumentation, "sun.nio.ch", Class.forName(defined.get(1), false, null).getModule());
    for (String name : defined) {
      Class.forName(name, true, null);
    }
    return true;
  }

  static byte[] bytesOf(String name) throws IOException {
    return ClassFiles.read(BootClasses.class, name)
        .orElseThrow(() -> new IOException("No class " + name));
  }

  private static boolean areDefined() {
    try {
      Class.forName(JDK.replace('/', '.'), false, null);
      return true;
    } catch (ClassNotFoundException e) {
      return false;
    }
  }

  private static void export(Instrumentation instrumentation, String jdkPackage, Module to) {
    instrumentation.redefineModule(
        Object.class.getModule(),
        Set.of(to),
        Map.of(jdkPackage, Set.of(to)),
        Map.of(),
        Set.of(),
        Map.of());
  }

  private static String realName(String name) {
    if (name.startsWith(STAND_INS + "$")) {
      String simple = name.substring(STAND_INS.length() + 1);
      return PACKAGE_OF_STAND_IN.getOrDefault(simple, "sun/nio/ch/") + simple;
    }
    return name.equals(PACKAGE + "Jdk") ? JDK : name;
  }

  private static byte[] forTheJdk(byte[] bytes, Deque<String> nested) {
    ClassWriter writer = new ClassWriter(0);
    ClassVisitor renaming =
        new ClassRemapper(
            writer,
            new Remapper(Opcodes.ASM9) {
              @Override
              public String map(String name) {
                return realName(name);
              }
            });
    new ClassReader(bytes)
        .accept(
            new ClassVisitor(Opcodes.ASM9, renaming) {
              @Override
              public void visitNestMember(String member) {
                nested.add(member);
                super.visitNestMember(member);
              }

              @Override
              public void visitInnerClass(
                  String name, @Nullable String outer, @Nullable String inner, int access) {
                if (!name.startsWith(STAND_INS)) {
                  super.visitInnerClass(name, outer, inner, access);
                }
              }

              @Override
              public MethodVisitor visitMethod(
                  int access,
                  String name,
                  String descriptor,
                  @Nullable String signature,
                  String @Nullable [] exceptions) {
                MethodVisitor method =
                    super.visitMethod(access, name, descriptor, signature, exceptions);
                return Runtime.version().feature() >= 24 ? new Pinning(method) : method;
              }
            },
            0);
    return writer.toByteArray();
  }

  /** A virtual thread that left its carrier for our lock would need that lock to get it back. */
  private static final class Pinning extends MethodVisitor {
    private boolean unpinsNext;

    Pinning(MethodVisitor next) {
      super(Opcodes.ASM9, next);
    }

    @Override
    public void visitInsn(int opcode) {
      if (opcode == Opcodes.MONITORENTER) {
        super.visitMethodInsn(Opcodes.INVOKESTATIC, JDK, "pin", "()V", false);
      }
      super.visitInsn(opcode);
      unpinsNext = opcode == Opcodes.MONITOREXIT;
    }

    // The compiler's handler for the block ends at this label, and must not cover the call.
    @Override
    public void visitLabel(Label label) {
      super.visitLabel(label);
      if (unpinsNext) {
        unpinsNext = false;
        super.visitMethodInsn(Opcodes.INVOKESTATIC, JDK, "unpin", "()V", false);
      }
    }
  }

  private static final class OwnLoader extends ClassLoader {
    Class<?> define(byte[] bytes) {
      return defineClass(null, bytes, 0, bytes.length);
    }
  }
}
