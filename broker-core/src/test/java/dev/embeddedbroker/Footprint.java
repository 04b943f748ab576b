package dev.embeddedbroker;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.UnixOperatingSystemMXBean;
import java.lang.management.BufferPoolMXBean;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.Stream;

/** Measures what idle brokers take, and what stopped ones leave behind. */
record Footprint(long threads, long descriptors, long directBytes, long heapBytes) {
  public static void main(String[] args) {
    LeakWatch.install();
    cycles(100);
    Footprint before = now();
    cycles(Integer.getInteger("footprint.cycles"));
    Footprint left = now().minus(before);
    System.out.println("Left behind: " + left);
    assertThat(left.threads).isLessThanOrEqualTo(0);
    assertThat(left.descriptors).isLessThanOrEqualTo(0);
    assertThat(left.directBytes).isLessThanOrEqualTo(0);
    // Less than one broker: the JVM's own tables grow a little.
    assertThat(left.heapBytes).isLessThan(100_000);

    List<Broker> brokers = Stream.generate(Footprint::usedBroker).limit(200).toList();
    Footprint crowd = now().minus(before);
    System.out.println("200 brokers: " + crowd);
    assertThat(crowd.threads).isEqualTo(200);
    assertThat(crowd.heapBytes / 200).isLessThan(1_000_000);
    brokers.forEach(Broker::close);
    LeakWatch.assertNoLeak();
  }

  private static void cycles(int count) {
    for (int cycle = 0; cycle < count; cycle++) {
      Broker broker = Broker.builder().topic("t", 1).nodes(cycle % 50 == 1 ? 2 : 1).start();
      if (cycle % 50 == 1) {
        broker.node(1).stop();
      } else if (cycle % 10 == 0) {
        closeUnderClients(broker);
      }
      broker.close();
    }
  }

  private static void closeUnderClients(Broker broker) {
    try (RawClient fetching = new RawClient(broker);
        RawClient joining = new RawClient(broker);
        RawClient halfway = new RawClient(broker)) {
      fetching.send(Requests.endlessFetch("t"), Requests.FETCH);
      halfway.write(ByteBuffer.allocate(10).putInt(100).array());
      joining.call(Requests.produce("t", 0, new byte[10_000]), Requests.PRODUCE);
      // The second member waits for the first to join again.
      joining.call(Requests.join("g", "", Requests.subscription("t")), 3);
      joining.send(Requests.join("g", "", Requests.subscription("t")), 3);
      broker.group("g").members();
      broker.close();
      joining.finish();
      halfway.finish();
    }
  }

  private static Broker usedBroker() {
    Broker broker = Broker.builder().topic("t", 3).start();
    try (RawClient client = new RawClient(broker)) {
      client.call(Requests.produce("t", 0, new byte[100]), Requests.PRODUCE);
      client.call(Requests.commit("g", "t", 0, 1), 9);
    }
    return broker;
  }

  private static Footprint now() {
    // Before the collection, which would close forgotten descriptors and free forgotten buffers.
    long descriptors =
        ManagementFactory.getOperatingSystemMXBean() instanceof UnixOperatingSystemMXBean unix
            ? unix.getOpenFileDescriptorCount()
            : 0;
    long direct =
        ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class).stream()
            .mapToLong(BufferPoolMXBean::getMemoryUsed)
            .sum();
    System.gc();
    System.gc();

    long heap = Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
    return new Footprint(Thread.getAllStackTraces().size(), descriptors, direct, heap);
  }

  private Footprint minus(Footprint other) {
    return new Footprint(
        threads - other.threads,
        descriptors - other.descriptors,
        directBytes - other.directBytes,
        heapBytes - other.heapBytes);
  }
}
