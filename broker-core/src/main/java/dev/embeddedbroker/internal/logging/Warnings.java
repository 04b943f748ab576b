package dev.embeddedbroker.internal.logging;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Tells the user's log, once for each subject, what the protocol gives no way to tell a client. */
public final class Warnings {
  private final Set<String> told = ConcurrentHashMap.newKeySet();

  public void once(String subject, String message) {
    if (told.add(subject)) {
      UserLog.find().warn("{}", message);
    }
  }
}
