package dev.embeddedbroker.compat.wire;

/** One line of a random script: how it reads, and what it does. */
record Move(String text, java.util.function.Consumer<Playground> action) {
  @Override
  public String toString() {
    return text;
  }
}
