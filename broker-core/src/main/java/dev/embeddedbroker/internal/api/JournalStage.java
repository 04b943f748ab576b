package dev.embeddedbroker.internal.api;

import dev.embeddedbroker.RecordedRequest;
import dev.embeddedbroker.internal.journal.Entry;
import dev.embeddedbroker.internal.journal.Journal;
import dev.embeddedbroker.internal.journal.RequestValue;
import dev.embeddedbroker.internal.logging.UserLog;
import dev.embeddedbroker.internal.shared.text.Words;
import dev.embeddedbroker.internal.time.BrokerTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;

/** Writes each request and its end to the journal, and tells the listeners. */
public final class JournalStage implements Stage {
  public final UserLog log = new UserLog();

  private final Journal journal = new Journal();
  private final Map<Call<?, ?>, Entry> open = new HashMap<>();
  private final List<CallListener> listeners = new ArrayList<>();
  private final BrokerTime time;
  private final Stage next;

  public JournalStage(BrokerTime time, Stage next) {
    this.time = time;
    this.next = next;
  }

  public void addListener(CallListener listener) {
    listeners.add(listener);
  }

  public List<RecordedRequest> requests() {
    return journal.requests();
  }

  public void clear() {
    journal.clear();
    listeners.forEach(CallListener::journalCleared);
  }

  @Override
  public Reply<?> serve(Call<?, ?> call) {
    Entry entry = journal.arrived(call.arrival(time.now()));
    open.put(call, entry);
    for (CallListener listener : listeners) {
      listener.arrived(call);
    }
    Reply<?> reply = next.serve(call);
    reply.whenSettled(outcome -> ended(call, entry, outcome));
    return reply;
  }

  public void faultHit(Call<?, ?> call, String fault) {
    Entry entry = open.get(call);
    if (entry != null) {
      journal.faultHit(entry, fault);
    }
  }

  private void ended(Call<?, ?> call, Entry entry, Outcome outcome) {
    open.remove(call);
    if (outcome.response() != null) {
      journal.answered(entry, outcome.errors());
    }
    log(entry.value());
    for (CallListener listener : listeners) {
      listener.served(call, outcome);
    }
  }

  // The journal's view of a request holds no records, passwords or tokens.
  private void log(RequestValue request) {
    Logger logger = log.logger();
    if (request.isTrouble() && logger.isDebugEnabled()) {
      logger.debug("{}", Words.line(request.toString()));
    } else if (logger.isTraceEnabled()) {
      logger.trace("{}", Words.line(request.toString()));
    }
  }
}
