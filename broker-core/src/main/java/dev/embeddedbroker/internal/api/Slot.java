package dev.embeddedbroker.internal.api;

import java.util.function.Function;

/** A place in the chain for a stage that most brokers never need. */
public final class Slot implements Stage {
  private final Stage next;
  private Stage first;

  public Slot(Stage next) {
    this.next = next;
    this.first = next;
  }

  @Override
  public Reply<?> serve(Call<?, ?> call) {
    return first.serve(call);
  }

  public <S extends Stage> S insert(Function<Stage, S> before) {
    S stage = before.apply(next);
    first = stage;
    return stage;
  }

  public void clear() {
    first = next;
  }
}
