package dev.embeddedbroker.internal.group.epoch;

import dev.embeddedbroker.internal.group.GroupLog;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.record.internal.SimpleRecord;

/** Gathers the records that one operation on a group writes, so that they make one batch. */
public abstract class PendingRecords {
  private final List<SimpleRecord> pending = new ArrayList<>();
  private final GroupLog log;
  private final String groupId;

  protected PendingRecords(GroupLog log, String groupId) {
    this.log = log;
    this.groupId = groupId;
  }

  public final void flush() {
    List<SimpleRecord> batch = List.copyOf(pending);
    pending.clear();
    log.write(groupId, batch);
  }

  protected final void put(ApiMessage key, ApiMessage value) {
    pending.add(log.entry(key, value, 0));
  }

  protected final void erase(ApiMessage key) {
    pending.add(log.tombstone(key));
  }
}
