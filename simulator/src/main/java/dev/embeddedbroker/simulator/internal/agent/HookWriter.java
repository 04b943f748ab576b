package dev.embeddedbroker.simulator.internal.agent;

import java.util.List;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Writes the hooks of one known method. */
final class HookWriter extends MethodVisitor {
  private final List<Hook> hooks;

  HookWriter(MethodVisitor next, List<Hook> hooks) {
    super(Opcodes.ASM9, next);
    this.hooks = hooks;
  }

  @Override
  public void visitCode() {
    super.visitCode();
    emit(Hook.Place.ENTRY, "", 0);
  }

  @Override
  public void visitInsn(int opcode) {
    if (opcode >= Opcodes.IRETURN && opcode <= Opcodes.RETURN) {
      emit(Hook.Place.EXIT, "", opcode == Opcodes.LRETURN ? 2 : 1);
    }
    super.visitInsn(opcode);
  }

  @Override
  public void visitFieldInsn(int opcode, String owner, String name, String descriptor) {
    super.visitFieldInsn(opcode, owner, name, descriptor);
    if (opcode == Opcodes.GETFIELD) {
      emit(Hook.Place.AFTER_FIELD, name, 1);
    }
  }

  @Override
  public void visitMethodInsn(
      int opcode, String owner, String name, String descriptor, boolean onInterface) {
    String callee = owner.substring(owner.lastIndexOf('/') + 1) + "." + name;
    int slots =
        (Type.getArgumentsAndReturnSizes(descriptor) >> 2)
            - (opcode == Opcodes.INVOKESTATIC ? 1 : 0);
    emit(Hook.Place.BEFORE_CALL, callee, slots);
    if (!emit(Hook.Place.IN_PLACE_OF_CALL, callee, slots)) {
      super.visitMethodInsn(opcode, owner, name, descriptor, onInterface);
    }
  }

  private boolean emit(Hook.Place place, String callee, int topSlots) {
    boolean any = false;
    for (Hook hook : hooks) {
      if (hook.place() == place
          && (callee.equals(hook.callee()) || callee.endsWith("." + hook.callee()))) {
        hook.emit(mv, topSlots);
        any = true;
      }
    }
    return any;
  }
}
