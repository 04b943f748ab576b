package dev.embeddedbroker.search.internal.schedule;

import java.util.stream.Stream;

/** What an application or its test does at a step. The words are stored in users' tests. */
public enum StepKind {
  WRITE("write"),
  COMMIT("commit"),
  END_TRANSACTION("end-transaction"),
  SQL("sql"),
  HTTP("http"),
  /** A call of {@code broker.step}. */
  MARKED("step"),
  READ("read"),
  JOIN("join"),
  /** Any other request to the broker. It is named by its API. */
  REQUEST("request"),
  /** The test begins a round of input, once it has waited for the application. */
  SEND("send");

  private final String word;

  StepKind(String word) {
    this.word = word;
  }

  public static StepKind named(String word) {
    return Stream.of(values()).filter(kind -> kind.word.equals(word)).findAny().orElseThrow();
  }

  public String word() {
    return word;
  }

  public boolean isOutsideKafka() {
    return this == SQL || this == HTTP || this == MARKED;
  }

  /** Whether it says nothing of how far the application has got. */
  public boolean isBackground() {
    return this == REQUEST || this == SEND;
  }

  /** Whether it moves records or has an effect that a test could be waiting for. */
  public boolean isWork() {
    return this != JOIN && this != COMMIT && !isBackground();
  }
}
