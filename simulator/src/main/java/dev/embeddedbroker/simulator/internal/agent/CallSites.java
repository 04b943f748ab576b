package dev.embeddedbroker.simulator.internal.agent;

import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Handle;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** Sends reads of the clock, and the calls that block or wake a thread, to their stand-ins. */
final class CallSites extends MethodVisitor {
  private static final String UNSAFE = "jdk/internal/misc/Unsafe";
  // Later JDKs have a method of Thread between the caller and the native sleep.
  private static final boolean SLEEP_IS_NATIVE = Runtime.version().feature() < 21;

  private final boolean clock;
  private final Set<String> threadTypes;

  /** Takes the classes through which this class can call {@code Thread}'s static methods. */
  CallSites(MethodVisitor next, boolean clock, Set<String> threadTypes) {
    super(Opcodes.ASM9, next);
    this.clock = clock;
    this.threadTypes = threadTypes;
  }

  /** The stand-in for a method, or null. */
  static @Nullable String standIn(
      String owner, String name, String descriptor, boolean clock, Set<String> threadTypes) {

    return switch (name) {
      case "nanoTime", "currentTimeMillis" ->
          clock && owner.equals("java/lang/System") ? "Clock." + name + descriptor : null;
      case "getNanoTimeAdjustment" ->
          clock && owner.equals("jdk/internal/misc/VM") ? "Clock." + name + descriptor : null;
      case "wait" ->
          descriptor.equals("()V") || descriptor.equals("(J)V") || descriptor.equals("(JI)V")
              ? "Blocking.wait" + withReceiver(descriptor)
              : null;
      case "notify", "notifyAll" ->
          descriptor.equals("()V") ? "Blocking." + name + withReceiver(descriptor) : null;
      case "park", "unpark" ->
          owner.equals(UNSAFE) ? "Blocking." + name + withReceiver(descriptor) : null;
      case "sleep" ->
          SLEEP_IS_NATIVE && descriptor.equals("(J)V") && threadTypes.contains(owner)
              ? "Blocking.sleep(J)V"
              : null;
      default -> null;
    };
  }

  @Override
  public void visitMethodInsn(
      int opcode, String owner, String name, String descriptor, boolean onInterface) {
    String standIn = standIn(owner, name, descriptor, opcode == Opcodes.INVOKESTATIC);
    if (standIn == null) {
      super.visitMethodInsn(opcode, owner, name, descriptor, onInterface);
    } else {
      Hook.call(mv, standIn);
    }
  }

  /** A method reference, such as {@code System::nanoTime}. */
  @Override
  public void visitInvokeDynamicInsn(
      String name, String descriptor, Handle bootstrap, Object... arguments) {
    // A serializable lambda is read back by the name of its method.
    if (bootstrap.getName().equals("metafactory") && arguments[1] instanceof Handle method) {
      boolean isStatic = method.getTag() == Opcodes.H_INVOKESTATIC;
      String standIn = standIn(method.getOwner(), method.getName(), method.getDesc(), isStatic);
      // A captured receiver must have exactly the type of the stand-in's parameter.
      if (standIn != null
          && (isStatic
              || descriptor.startsWith("()")
              || descriptor.startsWith("(Ljava/lang/Object;)"))) {
        arguments[1] =
            new Handle(
                Opcodes.H_INVOKESTATIC,
                BootClasses.PACKAGE + standIn.substring(0, standIn.indexOf('.')),
                method.getName(),
                standIn.substring(standIn.indexOf('(')),
                false);
      }
    }
    super.visitInvokeDynamicInsn(name, descriptor, bootstrap, arguments);
  }

  private static String withReceiver(String descriptor) {
    return "(Ljava/lang/Object;" + descriptor.substring(1);
  }

  private @Nullable String standIn(String owner, String name, String descriptor, boolean isStatic) {
    String standIn = standIn(owner, name, descriptor, clock, threadTypes);
    return standIn != null && isStatic == standIn.endsWith(descriptor) ? standIn : null;
  }
}
