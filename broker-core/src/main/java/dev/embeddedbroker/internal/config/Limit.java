package dev.embeddedbroker.internal.config;

/**
 * A bound on what clients can make a broker hold. The heap is the user's, so most default to a
 * share of it.
 */
public enum Limit {
  STORED_BYTES("embedded.max.stored.bytes", 4),
  HEAP_PERCENT("embedded.max.heap.percent", 0),
  PARTITIONS("embedded.max.partitions", 0),
  DECOMPRESSED_BATCH_BYTES("embedded.batch.max.decompressed.bytes", 8),
  REQUEST_BYTES("socket.request.max.bytes", 0),
  REQUEST_FIELDS("embedded.request.max.fields", 1024),
  QUEUED_BYTES("queued.max.request.bytes", 8),
  UNSENT_BYTES("embedded.max.unsent.bytes", 4),
  CONNECTIONS("embedded.max.connections", 128 * 1024),
  NODE_CONNECTIONS("max.connections", 0),
  ADDRESS_CONNECTIONS("max.connections.per.ip", 0),
  CONNECTION_QUEUED_BYTES("embedded.connection.max.queued.bytes", 0),
  CONNECTION_QUEUED_REQUESTS("embedded.connection.max.queued.requests", 0),
  CONNECTION_UNSENT_BYTES("embedded.connection.max.unsent.bytes", 0);

  private final String configName;
  private final int heapDivisor;

  Limit(String configName, int heapDivisor) {
    this.configName = configName;
    this.heapDivisor = heapDivisor;
  }

  public String configName() {
    return configName;
  }

  /** The configured value, or else the limit's share of the heap. */
  public long in(Settings broker) {
    long configured = broker.find(configName) == null ? -1 : broker.getLong(configName);
    return configured > 0 || heapDivisor == 0 ? configured : shareOfHeap();
  }

  public long shareOfHeap() {
    return Runtime.getRuntime().maxMemory() / heapDivisor;
  }

  /** Follows what was refused with the name and value of the limit. */
  public String explain(String refused, Settings broker) {
    return refused + ": the embedded broker's limit " + configName + " is " + in(broker) + ".";
  }
}
