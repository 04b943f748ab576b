package dev.embeddedbroker.junit.internal.engine;

import dev.embeddedbroker.junit.internal.worker.Message;
import dev.embeddedbroker.junit.internal.worker.WorkerMain;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.junit.platform.engine.TestDescriptor;
import org.junit.platform.engine.TestSource;
import org.junit.platform.engine.TestTag;
import org.junit.platform.engine.UniqueId;
import org.junit.platform.engine.support.descriptor.AbstractTestDescriptor;

/** Stands in this JVM for a class or a test that runs in a worker. */
final class Mirror extends AbstractTestDescriptor {
  enum Role {
    CLASS,
    /** What a worker is told to run. It may register tests below it. */
    TEST,
    SEARCH,
    REGISTERED
  }

  final Role role;

  /** Jupiter's id for it in the worker. */
  final String inWorker;

  private final Type type;
  private final Set<TestTag> tags;
  private final String legacyName;

  Mirror(TestDescriptor parent, TestDescriptor original, Role role) {
    this(
        parent,
        original.getUniqueId(),
        original.getDisplayName(),
        original.getSource().orElse(null),
        role,
        role == Role.SEARCH ? Type.TEST : original.getType(),
        original.getTags(),
        original.getLegacyReportingName());
  }

  Mirror(TestDescriptor parent, Message.Registered test) {
    this(
        parent,
        UniqueId.parse(test.id()),
        test.name(),
        test.source(),
        Role.REGISTERED,
        test.type(),
        test.tags(),
        test.legacyName());
  }

  private Mirror(
      TestDescriptor parent,
      UniqueId original,
      String name,
      @Nullable TestSource source,
      Role role,
      Type type,
      Set<TestTag> tags,
      String legacyName) {
    super(parent.getUniqueId().append(original.getLastSegment()), name, source);
    UniqueId above =
        parent instanceof Mirror mirror
            ? UniqueId.parse(mirror.inWorker)
            : UniqueId.forEngine(WorkerMain.JUPITER);
    this.inWorker = above.append(original.getLastSegment()).toString();
    this.role = role;
    this.type = type;
    this.tags = tags;
    this.legacyName = legacyName;
  }

  @Override
  public Type getType() {
    return type;
  }

  @Override
  public Set<TestTag> getTags() {
    return tags;
  }

  @Override
  public String getLegacyReportingName() {
    return legacyName;
  }

  @Override
  public boolean mayRegisterTests() {
    return role == Role.TEST && type.isContainer();
  }
}
