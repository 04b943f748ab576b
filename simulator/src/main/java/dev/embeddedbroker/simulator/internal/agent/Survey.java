package dev.embeddedbroker.simulator.internal.agent;

import java.util.HashSet;
import java.util.Set;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;

/** What a class holds, read from its tables without parsing any code. Most classes need no more. */
final class Survey {
  private static final int CLASS = 7;
  private static final int METHOD = 10;
  private static final int INTERFACE_METHOD = 11;

  /** It calls something that has a stand-in. */
  boolean callsStandIn;

  /** It calls something after which a thread may have to stop. */
  boolean callsBlocker;

  boolean knowsSql;

  /** By name and descriptor, the methods that have a handler or are synchronized. */
  final Set<String> guarded = new HashSet<>();

  /** The classes through which it can call the static methods of {@code Thread}. */
  final Set<String> threadTypes = new HashSet<>();

  private final ClassReader reader;
  private final char[] buffer;

  Survey(ClassReader reader, boolean clock) {
    this.reader = reader;
    buffer = new char[reader.getMaxStringLength()];
    boolean declaresSleep = readMethods();
    threadTypes.add("java/lang/Thread");
    String parent = reader.getSuperName();
    if (!declaresSleep && parent != null && parent.endsWith("Thread")) {
      threadTypes.add(reader.getClassName());
    }
    for (int i = 1; i < reader.getItemCount(); i++) {
      int item = reader.getItem(i);
      int tag = item == 0 ? 0 : reader.readByte(item - 1);
      if (tag == METHOD || tag == INTERFACE_METHOD) {
        readCall(item, clock);
      } else if (tag == CLASS) {
        knowsSql |= reader.readUTF8(item, buffer).equals(ObservedCall.SQL_EXCEPTION);
      }
    }
  }

  private void readCall(int item, boolean clock) {
    int signature = reader.getItem(reader.readUnsignedShort(item + 2));
    String owner = reader.readClass(item, buffer);
    String name = reader.readUTF8(signature, buffer);
    callsStandIn |=
        CallSites.standIn(owner, name, reader.readUTF8(signature + 2, buffer), clock, threadTypes)
            != null;
    callsBlocker |=
        StopPoints.mayHaveBlocked(owner, name)
            || (owner.equals("java/lang/System") && name.contains("Time"));
  }

  // The layout is that of the JVM specification, 4.1 and 4.7.3.
  private boolean readMethods() {
    int at = reader.header + 6;
    at += 2 + 2 * reader.readUnsignedShort(at);
    boolean declaresSleep = false;
    for (int table = 0; table < 2; table++) {
      int members = reader.readUnsignedShort(at);
      at += 2;
      for (int i = 0; i < members; i++) {
        String name = reader.readUTF8(at + 2, buffer);
        int descriptor = at + 4;
        boolean guards =
            table == 1 && (reader.readUnsignedShort(at) & Opcodes.ACC_SYNCHRONIZED) != 0;
        int attributes = reader.readUnsignedShort(at + 6);
        at += 8;
        for (int j = 0; j < attributes; j++) {
          if (reader.readUTF8(at, buffer).equals("Code")) {
            guards |= reader.readUnsignedShort(at + 14 + reader.readInt(at + 10)) > 0;
          }
          at += 6 + reader.readInt(at + 2);
        }
        if (guards) {
          guarded.add(name.concat(reader.readUTF8(descriptor, buffer)));
        }
        declaresSleep |= name.equals("sleep");
      }
    }
    return declaresSleep;
  }
}
