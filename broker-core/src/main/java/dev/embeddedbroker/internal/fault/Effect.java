package dev.embeddedbroker.internal.fault;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.api.Outcome;
import dev.embeddedbroker.internal.shared.text.Words;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;

/** What a rule does to a request. */
public abstract class Effect {
  private final String description;

  Effect(String description) {
    this.description = description;
  }

  public static Effect failure(ErrorCode error) {
    return new Failure(error);
  }

  public static Effect corruption() {
    return new Corruption();
  }

  public static Effect disconnect() {
    return simple("disconnect", (passage, rule) -> passage.end(Outcome.HANG_UP));
  }

  public static Effect hold() {
    return simple("hold", (passage, rule) -> passage.hold(rule.fault()));
  }

  public static Effect silence() {
    return simple("never answer", (passage, rule) -> passage.swallow(rule.fault()));
  }

  public static Effect delay(Duration duration) {
    long millis = TimeUnit.MILLISECONDS.convert(duration);
    return simple(
        "delay by " + Words.duration(Duration.ofMillis(millis)),
        (passage, rule) -> passage.delay(rule.fault(), millis));
  }

  /** Calls {@link Passage#hitBy} and acts, or passes over a request that it can do nothing to. */
  abstract void strike(Passage passage, Rule rule);

  @Override
  public String toString() {
    return description;
  }

  private static Effect simple(String description, BiConsumer<Passage, Rule> action) {
    return new Effect(description) {
      @Override
      void strike(Passage passage, Rule rule) {
        passage.hitBy(rule);
        action.accept(passage, rule);
      }
    };
  }
}
