package dev.embeddedbroker.simulator.internal.agent;

import dev.embeddedbroker.simulator.internal.boot.Stops;
import dev.embeddedbroker.simulator.internal.boot.WeakTable;
import java.lang.instrument.ClassFileTransformer;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** Decides what a class needs, and chains the visitors that write it. */
final class Rewriter implements ClassFileTransformer {
  private static final int STACK_OF_HOOKS = 6;

  private final boolean skipsTime;
  private final Hooks hooks;
  private final WeakTable<ParameterNames> parameterNames = new WeakTable<>();

  Rewriter(boolean skipsTime) {
    this.skipsTime = skipsTime;
    hooks = new Hooks(skipsTime);
  }

  /** The hooks themselves use the real calls, and so does the agent. */
  static boolean isLeftAlone(String name) {
    return name.startsWith(BootClasses.PACKAGE)
        || name.equals(BootClasses.JDK)
        || name.equals("java/lang/Object")
        || name.startsWith("dev/embeddedbroker/simulator/internal/agent/")
        || name.startsWith(ClassReader.class.getPackageName().replace('.', '/'));
  }

  @Override
  public byte @Nullable [] transform(
      @Nullable ClassLoader loader,
      @Nullable String name,
      @Nullable Class<?> loaded,
      @Nullable ProtectionDomain domain,
      byte[] bytes) {
    if (name == null || isLeftAlone(name)) {
      return null;
    }
    try {
      Plan plan = new Plan(name, loader, domain, bytes);
      return plan.isNeeded()
          ? plan.write(loaded == null ? null : parameterNames.get(loaded))
          : null;
    } catch (RuntimeException e) {
      // The JVM would drop the exception, and the class would keep the real clock in silence.
      System.err.println("Embedded Broker cannot simulate the class " + name + ": " + e);
      return null;
    }
  }

  /** Takes a class that was loaded before the agent. Returns whether it must be rewritten. */
  boolean prepare(String name, Class<?> loaded, byte[] original) {
    boolean needed =
        new Plan(name, loaded.getClassLoader(), loaded.getProtectionDomain(), original).isNeeded();
    ParameterNames names = needed ? new ParameterNames(original) : null;
    if (names != null && !names.isEmpty()) {
      parameterNames.put(loaded, names);
    }
    return needed;
  }

  private static boolean seesHooks(@Nullable ClassLoader loader) {
    try {
      return loader == null || Class.forName(Stops.class.getName(), false, loader) == Stops.class;
    } catch (ClassNotFoundException | LinkageError isolated) {
      return false;
    }
  }

  private final class Plan {
    private final String name;
    private final @Nullable ClassLoader loader;
    private final Origin origin;
    private final ClassReader reader;
    private final Survey survey;
    private final boolean clock;

    Plan(
        String name,
        @Nullable ClassLoader loader,
        @Nullable ProtectionDomain domain,
        byte[] bytes) {
      this.name = name;
      this.loader = loader;
      origin = Origin.of(name, loader, domain);
      // JUnit's assertTimeout is about real time.
      clock = skipsTime && !name.startsWith("org/junit/");
      reader = new ClassReader(bytes);
      survey = new Survey(reader, clock);
    }

    boolean isNeeded() {
      boolean stops =
          origin == Origin.OWN
              || (origin == Origin.LIBRARY && (survey.callsBlocker || !survey.guarded.isEmpty()));
      return (stops || survey.callsStandIn || isObserved() || !hooks.of(name).isEmpty())
          && seesHooks(loader);
    }

    private boolean isObserved() {
      return ObservedCall.isHttpClient(name) || (survey.knowsSql && origin != Origin.JDK);
    }

    byte[] write(@Nullable ParameterNames names) {
      ClassWriter writer = new ClassWriter(reader, 0);
      reader.accept(
          new ClassVisitor(Opcodes.ASM9, writer) {
            @Override
            public MethodVisitor visitMethod(
                int access,
                String method,
                String descriptor,
                @Nullable String signature,
                String @Nullable [] exceptions) {
              MethodVisitor next =
                  super.visitMethod(access, method, descriptor, signature, exceptions);
              return rewriting(
                  names == null ? next : names.restoring(next, method, descriptor),
                  access,
                  method,
                  descriptor,
                  exceptions);
            }
          },
          0);
      return writer.toByteArray();
    }

    /** Returns the writer itself if nothing changes, which lets ASM copy the method whole. */
    private MethodVisitor rewriting(
        MethodVisitor writer,
        int access,
        String method,
        String descriptor,
        String @Nullable [] exceptions) {
      MethodVisitor chain = writer;
      String call =
          isObserved() ? ObservedCall.nameOf(name, access, method, descriptor, exceptions) : null;
      List<Hook> own = new ArrayList<>();
      for (Hook hook : hooks.of(name)) {
        if (hook.isIn(method, descriptor)) {
          own.add(hook);
        }
      }
      if (call != null || !own.isEmpty()) {
        chain =
            new MethodVisitor(Opcodes.ASM9, chain) {
              @Override
              public void visitMaxs(int stack, int locals) {
                super.visitMaxs(stack + STACK_OF_HOOKS, locals);
              }
            };
      }
      if (call != null) {
        chain = new ObservedCall(chain, call, descriptor, reader.readInt(4));
      }
      if (survey.callsStandIn) {
        chain = new CallSites(chain, clock, survey.threadTypes);
      }
      if (!own.isEmpty()) {
        chain = new HookWriter(chain, own);
      }
      boolean stops =
          origin == Origin.OWN
              || survey.callsBlocker
              || survey.guarded.contains(method.concat(descriptor));
      return origin.hasStopPoints() && stops && !method.equals("<clinit>")
          ? new StopPoints(chain, origin, access)
          : chain;
    }
  }
}
