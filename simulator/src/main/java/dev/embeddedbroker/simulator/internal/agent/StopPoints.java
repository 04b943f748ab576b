package dev.embeddedbroker.simulator.internal.agent;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/**
 * Writes the points at which a thread of a stopped instance stops. Each handler begins with one, so
 * no {@code catch} or {@code finally} runs after a crash. A point waits for the first instruction
 * that has an effect, so that the code which only lets go of a lock still runs.
 */
final class StopPoints extends MethodVisitor {
  private static final Set<String> RELEASES =
      Set.of("unlock", "unlockRead", "unlockWrite", "readLock", "writeLock", "release");
  private static final List<String> BLOCKERS =
      List.of(
          "await",
          "take",
          "put",
          "poll",
          "offer",
          "lock",
          "tryLock",
          "acquire",
          "tryAcquire",
          "get",
          "join",
          "transfer",
          "invoke");

  private record Block(Label start, Label end, Label handler) {}

  private final boolean own;
  private final List<Block> blocks = new ArrayList<>();
  private final Set<Label> passed = new HashSet<>();
  private boolean due;

  StopPoints(MethodVisitor next, Origin origin, int access) {
    super(Opcodes.ASM9, next);
    own = origin == Origin.OWN;
    due = own || (access & Opcodes.ACC_SYNCHRONIZED) != 0;
  }

  /** Whether a call may have blocked at a place where its thread could not stop. */
  static boolean mayHaveBlocked(String owner, String name) {
    if (owner.startsWith("java/util/concurrent/")) {
      if (owner.contains("Map")
          || owner.contains("/atomic/")
          || owner.contains("ConcurrentLinked")
          || owner.contains("CopyOnWrite")) {
        return false;
      }
      for (String blocker : BLOCKERS) {
        if (name.startsWith(blocker)) {
          return true;
        }
      }
    }
    return owner.startsWith("java/sql/") && (name.startsWith("execute") || name.equals("commit"));
  }

  @Override
  public void visitTryCatchBlock(Label start, Label end, Label handler, @Nullable String type) {
    blocks.add(new Block(start, end, handler));
    super.visitTryCatchBlock(start, end, handler, type);
  }

  @Override
  public void visitLabel(Label label) {
    super.visitLabel(label);
    passed.add(label);
    for (Block block : blocks) {
      due |= block.handler == label;
    }
  }

  @Override
  public void visitInsn(int opcode) {
    // Constants and BASTORE are the probes of a coverage tool.
    boolean harmless =
        opcode <= Opcodes.DCONST_1
            || (opcode >= Opcodes.POP && opcode <= Opcodes.SWAP)
            || opcode == Opcodes.BASTORE
            || opcode == Opcodes.MONITOREXIT;
    if (opcode == Opcodes.ATHROW) {
      due = false;
    } else if (!harmless) {
      writeIfDue();
    }
    super.visitInsn(opcode);
    due |= opcode == Opcodes.MONITORENTER;
  }

  @Override
  public void visitFieldInsn(int opcode, String owner, String name, String descriptor) {
    if (opcode == Opcodes.PUTFIELD || opcode == Opcodes.PUTSTATIC) {
      writeIfDue();
    }
    super.visitFieldInsn(opcode, owner, name, descriptor);
  }

  @Override
  public void visitMethodInsn(
      int opcode, String owner, String name, String descriptor, boolean onInterface) {
    if (!(owner.startsWith("java/util/concurrent/") && RELEASES.contains(name))) {
      writeIfDue();
    }
    super.visitMethodInsn(opcode, owner, name, descriptor, onInterface);
    // The user's code goes no further after any call, in which it may have been for long.
    boolean readsClock =
        owner.equals("java/lang/System")
            && (name.equals("nanoTime") || name.equals("currentTimeMillis"));
    due |= readsClock || mayHaveBlocked(owner, name) || (own && !isPlain(owner));
  }

  @Override
  public void visitInvokeDynamicInsn(
      String name, String descriptor, Handle bootstrap, Object... arguments) {
    writeIfDue();
    super.visitInvokeDynamicInsn(name, descriptor, bootstrap, arguments);
  }

  @Override
  public void visitJumpInsn(int opcode, Label label) {
    due |= own && passed.contains(label);
    writeIfDue();
    super.visitJumpInsn(opcode, label);
  }

  @Override
  public void visitTableSwitchInsn(int least, int most, Label otherwise, Label... labels) {
    writeIfDue();
    super.visitTableSwitchInsn(least, most, otherwise, labels);
  }

  @Override
  public void visitLookupSwitchInsn(Label otherwise, int[] keys, Label[] labels) {
    writeIfDue();
    super.visitLookupSwitchInsn(otherwise, keys, labels);
  }

  private static boolean isPlain(String owner) {
    return owner.startsWith("java/lang/") || owner.startsWith("java/util/");
  }

  private void writeIfDue() {
    if (due && !isInOwnHandler()) {
      due = false;
      Hook.call(mv, own ? "Stops.point()V" : "Stops.libraryPoint()V");
    }
  }

  // Compilers let a handler cover its own start, where a throw would go round for ever.
  private boolean isInOwnHandler() {
    for (Block block : blocks) {
      if (passed.contains(block.handler)
          && passed.contains(block.start)
          && !passed.contains(block.end)) {
        return true;
      }
    }
    return false;
  }
}
