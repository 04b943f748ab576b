package dev.embeddedbroker;

import java.util.concurrent.CompletableFuture;

/** Stands for a test of another class, which has a task on the common pool until it ends. */
final class Neighbour {
  final CompletableFuture<Void> taskBegun = new CompletableFuture<>();
  private final CompletableFuture<Void> end;

  Neighbour(CompletableFuture<Void> end) {
    this.end = end;
  }

  void run() {
    CompletableFuture.runAsync(
        () -> {
          taskBegun.complete(null);
          end.join();
        });
    end.join();
  }
}
