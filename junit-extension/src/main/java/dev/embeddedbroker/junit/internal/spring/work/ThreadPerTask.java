package dev.embeddedbroker.junit.internal.spring.work;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Executor;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.management.JMException;
import javax.management.ObjectName;
import org.springframework.util.FileSystemUtils;

/**
 * The JDK's executor of virtual threads. It has no public count of its tasks, but the JVM's thread
 * dump lists its threads under its name.
 */
final class ThreadPerTask {
  private static final String DIAGNOSTICS = "com.sun.management:type=HotSpotDiagnostic";

  private ThreadPerTask() {}

  static boolean canCount(Executor executor) {
    try {
      return executor.getClass().getName().equals("java.util.concurrent.ThreadPerTaskExecutor")
          && ManagementFactory.getPlatformMBeanServer().isRegistered(new ObjectName(DIAGNOSTICS));
    } catch (JMException e) {
      throw new IllegalStateException(e);
    }
  }

  /** One that has terminated is not listed. */
  static int count(Executor executor) {
    String dump = threadDump();
    int at = dump.indexOf("\"container\": \"" + executor + "\"");
    Matcher count = Pattern.compile("\"threadCount\": \"?(\\d+)").matcher(dump);
    return at >= 0 && count.find(at) ? Integer.parseInt(count.group(1)) : 0;
  }

  private static String threadDump() {
    try {
      Path folder = Files.createTempDirectory("embedded-broker-threads");
      try {
        Path file = folder.resolve("dump.json").toAbsolutePath();
        // By name, because Java 17 has no such method.
        ManagementFactory.getPlatformMBeanServer()
            .invoke(
                new ObjectName(DIAGNOSTICS),
                "dumpThreads",
                new Object[] {file.toString(), "JSON"},
                new String[] {String.class.getName(), String.class.getName()});
        return Files.readString(file);
      } finally {
        FileSystemUtils.deleteRecursively(folder);
      }
    } catch (IOException | JMException e) {
      throw new IllegalStateException(
          "Cannot count the tasks of an executor of virtual threads", e);
    }
  }
}
