package dev.embeddedbroker.search.internal.story;

import dev.embeddedbroker.internal.hooks.RecordRef;
import dev.embeddedbroker.internal.shared.text.Words;
import dev.embeddedbroker.search.internal.schedule.StepKind;
import dev.embeddedbroker.search.internal.schedule.Strike;
import dev.embeddedbroker.search.internal.trace.TracedFault;
import dev.embeddedbroker.search.internal.trace.TracedStep;
import java.util.Optional;

/** Steps and faults in the words of a story. */
final class Phrases {
  private Phrases() {}

  static String party(TracedStep step) {
    return switch (step.kind()) {
      case SQL -> Event.DATABASE;
      case HTTP -> "HTTP service";
      case MARKED -> "";
      default -> Event.KAFKA;
    };
  }

  static String toDo(TracedStep step, Optional<RecordRef> own) {
    return verbOf(step.kind()).present + " " + object(step, own);
  }

  static String done(TracedStep step, Optional<RecordRef> own) {
    return verbOf(step.kind()).past + " " + object(step, own);
  }

  /** Takes the record of the story, if it is among the step's. */
  static String object(TracedStep step, Optional<RecordRef> own) {
    String name = Words.quoted(step.name());
    String records = own.map(Suspect::nameOf).orElse("records");
    return switch (step.kind()) {
      case READ -> records + " from " + name;
      case WRITE, SEND -> records + " to " + name;
      case COMMIT -> records + " as done";
      case END_TRANSACTION -> "a transaction";
      case JOIN -> "group " + name;
      case REQUEST -> "a request: " + Words.plain(step.name());
      case SQL -> "to the database: " + Words.plain(step.name());
      case HTTP -> Words.plain(step.name());
      case MARKED -> "the step " + name;
    };
  }

  static Event lineOf(TracedFault fault, int instance) {
    Strike strike = fault.strike();
    Event.Kind kind =
        switch (strike.type()) {
          case CRASH -> Event.Kind.CRASHED;
          case ZOMBIE, PAUSE -> Event.Kind.FROZE;
          default -> Event.Kind.FAULT;
        };
    // What follows these has lines of its own.
    String text =
        switch (strike.type()) {
          case CRASH -> "crashed";
          case ZOMBIE -> "froze";
          case STALL_AND_CRASH -> "the step got stuck";
          case TOO_LARGE_AND_CRASH -> "the topic began to refuse every write as too large";
          case STALL -> "the step got stuck for " + strike.seconds() + " s";
          case RESTART -> "told to shut down";
          default -> strike.type().clause(strike.detail()).replaceFirst("\\.$", "");
        };
    String meanwhile =
        strike.step().kind() == StepKind.SEND
            ? ", while the test sent more to " + Words.quoted(strike.step().name())
            : "";
    return new Event(kind, instance, "", text + meanwhile, 1);
  }

  private record Verb(String present, String past) {}

  private static Verb verbOf(StepKind kind) {
    return switch (kind) {
      case READ -> new Verb("read", "read");
      case WRITE, SQL -> new Verb("write", "wrote");
      case COMMIT, END_TRANSACTION -> new Verb("commit", "committed");
      case JOIN -> new Verb("join", "joined");
      case REQUEST, SEND -> new Verb("send", "sent");
      case HTTP -> new Verb("call", "called");
      case MARKED -> new Verb("pass", "passed");
    };
  }
}
