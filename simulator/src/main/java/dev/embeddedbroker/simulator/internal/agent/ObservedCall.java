package dev.embeddedbroker.simulator.internal.agent;

import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Reports the begin and the end of a method of a JDBC driver or an HTTP client. */
final class ObservedCall extends MethodVisitor {
  static final String SQL_EXCEPTION = "java/sql/SQLException";

  private static final Set<String> JDBC =
      Set.of(
          "connect",
          "getConnection",
          "prepareStatement",
          "prepareCall",
          "addBatch",
          "execute",
          "executeQuery",
          "executeUpdate",
          "executeLargeUpdate",
          "executeBatch",
          "executeLargeBatch",
          "commit",
          "rollback",
          "setAutoCommit");

  /**
   * For each class, the start of its method's name and descriptor, and what the observer calls it.
   */
  private static final Map<String, List<String>> HTTP =
      Map.of(
          "jdk/internal/net/http/HttpClientImpl",
              List.of(
                  "sendAsync(Ljava/net/http/HttpRequest;Ljava/net/http/HttpResponse$BodyHandler;Ljava/net/http/HttpResponse$PushPromiseHandler;L",
                  "http.jdk"),
          "sun/net/www/protocol/http/HttpURLConnection", List.of("getInputStream()", "http.url"),
          "org/apache/hc/client5/http/impl/classic/InternalHttpClient",
              List.of("doExecute(", "http.apache5"),
          "org/apache/http/impl/client/InternalHttpClient", List.of("doExecute(", "http.apache4"),
          "okhttp3/internal/connection/RealCall",
              List.of("getResponseWithInterceptorChain", "http.okhttp"),
          "okhttp3/RealCall", List.of("getResponseWithInterceptorChain", "http.okhttp"),
          "reactor/netty/http/client/HttpClientConnect", List.of("connect()", "http.reactor"));

  private static final String OBJECT = "java/lang/Object";

  private final String call;
  private final Type type;
  private final boolean hasFrames;
  private final Label body = new Label();

  ObservedCall(MethodVisitor next, String call, String descriptor, int classVersion) {
    super(Opcodes.ASM9, next);
    this.call = call;
    this.type = Type.getMethodType(descriptor);
    this.hasFrames = (classVersion & 0xFFFF) >= Opcodes.V1_6;
  }

  static boolean isHttpClient(String className) {
    return HTTP.containsKey(className);
  }

  /** What the observer calls the method, or null if it does not care. */
  static @Nullable String nameOf(
      String className,
      int access,
      String name,
      String descriptor,
      String @Nullable [] exceptions) {
    if ((access & (Opcodes.ACC_STATIC | Opcodes.ACC_BRIDGE)) != 0) {
      return null;
    }
    List<String> http = HTTP.get(className);
    if (http != null) {
      return (name + descriptor).startsWith(http.get(0)) ? http.get(1) : null;
    }
    boolean jdbc =
        (access & Opcodes.ACC_PUBLIC) != 0
            && JDBC.contains(name)
            && exceptions != null
            && List.of(exceptions).contains(SQL_EXCEPTION);
    return jdbc ? name : null;
  }

  @Override
  public void visitCode() {
    super.visitCode();
    mv.visitLdcInsn(call);
    mv.visitVarInsn(Opcodes.ALOAD, 0);
    pushArguments();
    Hook.call(
        mv,
        "Calls.begins(Ljava/lang/String;Ljava/lang/Object;[Ljava/lang/Object;)Ljava/lang/Object;");
    if (call.equals("http.jdk")) {
      returnIfGiven();
    }
    mv.visitInsn(Opcodes.POP);
    mv.visitLabel(body);
  }

  @Override
  public void visitInsn(int opcode) {
    String returns = "Calls.returns(Ljava/lang/Object;)Ljava/lang/Object;";
    if (opcode == Opcodes.ARETURN) {
      Hook.call(mv, returns);
      mv.visitTypeInsn(Opcodes.CHECKCAST, type.getReturnType().getInternalName());
    } else if (opcode >= Opcodes.IRETURN && opcode <= Opcodes.RETURN) {
      if (opcode == Opcodes.IRETURN || opcode == Opcodes.LRETURN) {
        mv.visitInsn(opcode == Opcodes.LRETURN ? Opcodes.DUP2 : Opcodes.DUP);
        box(type.getReturnType());
      } else {
        mv.visitInsn(Opcodes.ACONST_NULL);
      }
      Hook.call(mv, returns);
      mv.visitInsn(Opcodes.POP);
    }
    super.visitInsn(opcode);
  }

  @Override
  public void visitMaxs(int stack, int locals) {
    Label failed = new Label();
    mv.visitLabel(failed);
    mv.visitTryCatchBlock(body, failed, failed, null);
    if (hasFrames) {
      mv.visitFrame(Opcodes.F_FULL, 0, new Object[0], 1, new Object[] {"java/lang/Throwable"});
    }
    Hook.call(mv, "Calls.fails()V");
    mv.visitInsn(Opcodes.ATHROW);
    super.visitMaxs(stack, locals);
  }

  private void pushArguments() {
    Type[] arguments = type.getArgumentTypes();
    mv.visitIntInsn(Opcodes.SIPUSH, arguments.length);
    mv.visitTypeInsn(Opcodes.ANEWARRAY, OBJECT);
    int slot = 1;
    for (int i = 0; i < arguments.length; i++) {
      if (arguments[i].getSort() >= Type.ARRAY || arguments[i].getSort() == Type.BOOLEAN) {
        mv.visitInsn(Opcodes.DUP);
        mv.visitIntInsn(Opcodes.SIPUSH, i);
        mv.visitVarInsn(arguments[i].getOpcode(Opcodes.ILOAD), slot);
        box(arguments[i]);
        mv.visitInsn(Opcodes.AASTORE);
      }
      slot += arguments[i].getSize();
    }
  }

  private void box(Type value) {
    if (value.getSort() == Type.BOOLEAN) {
      mv.visitMethodInsn(
          Opcodes.INVOKESTATIC, "java/lang/Boolean", "valueOf", "(Z)Ljava/lang/Boolean;", false);
    } else if (value.getSort() < Type.ARRAY) {
      if (value.getSize() == 1) {
        mv.visitInsn(Opcodes.I2L);
      }
      mv.visitMethodInsn(
          Opcodes.INVOKESTATIC, "java/lang/Long", "valueOf", "(J)Ljava/lang/Long;", false);
    }
  }

  private void returnIfGiven() {
    Label goAhead = new Label();
    mv.visitInsn(Opcodes.DUP);
    mv.visitJumpInsn(Opcodes.IFNULL, goAhead);
    mv.visitTypeInsn(Opcodes.CHECKCAST, type.getReturnType().getInternalName());
    mv.visitInsn(Opcodes.ARETURN);
    mv.visitLabel(goAhead);
    mv.visitFrame(Opcodes.F_SAME1, 0, null, 1, new Object[] {OBJECT});
  }
}
