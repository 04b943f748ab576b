package dev.embeddedbroker.simulator.internal.agent;

import java.util.List;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * A call to a method in {@code boot}, at a place in one known method.
 *
 * @param method its name, with the start of its descriptor if that matters; empty for any
 * @param callee the method or field that the place is at, if it is neither entry nor exit
 * @param target such as {@code Members.exiting(Ljava/lang/Thread;)V}
 * @param loads the slots of the local variables to pass, after {@link #TOP} if that is among them
 */
record Hook(String method, Place place, String callee, String target, List<Integer> loads) {
  /** Passes a copy of what is on top of the stack: the result, or the callee's arguments. */
  static final int TOP = -1;

  /** Passes the value on top of the stack, and leaves the hook's result in its place. */
  static final int SWAP = -2;

  enum Place {
    ENTRY,
    EXIT,
    BEFORE_CALL,
    IN_PLACE_OF_CALL,
    AFTER_FIELD
  }

  boolean isIn(String name, String descriptor) {
    return method.isEmpty()
        || (name + descriptor).startsWith(method.indexOf('(') < 0 ? method + "(" : method);
  }

  /** Takes how many slots the value on top of the stack has. */
  void emit(MethodVisitor code, int topSlots) {
    String descriptor = target.substring(target.indexOf('('));
    Type[] parameters = Type.getArgumentTypes(descriptor);
    for (int i = 0; i < loads.size(); i++) {
      int slot = loads.get(i);
      if (slot == TOP) {
        code.visitInsn(topSlots == 2 ? Opcodes.DUP2 : Opcodes.DUP);
        if (topSlots == 1 && parameters[i].getSize() == 2) {
          code.visitInsn(Opcodes.I2L);
        }
      } else if (slot != SWAP) {
        code.visitVarInsn(parameters[i].getOpcode(Opcodes.ILOAD), slot);
      }
    }
    call(code, target);
    if (place != Place.IN_PLACE_OF_CALL && descriptor.endsWith(")Z")) {
      code.visitInsn(Opcodes.POP);
    }
  }

  static void call(MethodVisitor code, String target) {
    int dot = target.indexOf('.');
    int bracket = target.indexOf('(');
    code.visitMethodInsn(
        Opcodes.INVOKESTATIC,
        BootClasses.PACKAGE + target.substring(0, dot),
        target.substring(dot + 1, bracket),
        target.substring(bracket),
        false);
  }
}
