package dev.embeddedbroker.search.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.embeddedbroker.search.internal.schedule.Schedule;
import dev.embeddedbroker.search.internal.schedule.Step;
import dev.embeddedbroker.search.internal.schedule.StepKind;
import dev.embeddedbroker.search.internal.store.Store;
import dev.embeddedbroker.search.internal.trace.Failure;
import dev.embeddedbroker.search.internal.verdict.Memory;
import dev.embeddedbroker.search.internal.verdict.Settings;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SearchTest {
  @TempDir Path folder;

  private Search search(Settings settings) {
    return new Search(
        settings, "test", new Store(folder.resolve("test.txt")), (schedule, runs) -> "", () -> 0);
  }

  @Test
  void workersMakeRunsSideBySideAndAllLearnOfTheEnd() throws Exception {
    Search search = search(Settings.declared(60, Settings.NOT_SET, List.of(), "", 1));
    CountDownLatch together = new CountDownLatch(3);
    Callable<Integer> worker =
        () -> {
          Model model = new Model();
          for (var next = search.next(); next.isPresent(); next = search.next()) {
            if (!next.get().schedule().isEmpty()) {
              together.countDown();
              together.await();
            }
            search.finished(copyOf(model.run(copyOf(next.get()))));
          }
          return model.requests.size();
        };
    ExecutorService pool = Executors.newFixedThreadPool(3);
    int runs = 0;
    for (Future<Integer> made :
        pool.invokeAll(List.of(worker, worker, worker), 1, TimeUnit.MINUTES)) {
      runs += made.get();
    }
    pool.shutdown();
    assertThat(runs).isEqualTo(62);
    assertThat(search.verdict().passed()).isTrue();
    assertThat(new Store(folder.resolve("test.txt")).read().tried()).hasSize(60);
  }

  @Test
  void storeGivesBackWhatItKeptAndADamagedOneHoldsNothing() throws Exception {
    Store store = new Store(folder.resolve("deep/er/test.txt"));
    Memory memory =
        new Memory(
            Schedule.parse("crash after commit:my+group-{any}#2"),
            List.of(new Step(StepKind.READ, "t", 1), new Step(StepKind.END_TRANSACTION, "", 3)),
            Set.of(Schedule.parse("fail before http:POST+/charges#1")));
    store.write(memory);
    assertThat(store.read()).isEqualTo(memory);
    Files.writeString(store.file(), "version 1\nfailed crash aft");
    assertThat(store.read()).isEqualTo(Memory.NONE);
  }

  @Test
  void failureThatCannotBeSerializedKeepsItsTextStackAndOrigin() throws Exception {
    class Odd extends RuntimeException {
      final Object held = new Object();
    }
    Failure failure = Failure.of(new IllegalStateException("outer", new Odd()));
    Failure copy = copyOf(failure);
    assertThat(copy.origin()).isEqualTo(failure.origin());
    assertThat(copy.thrown()).hasMessageContaining("outer").cause().hasMessageContaining("Odd");
    assertThat(copy.thrown().getStackTrace()).isEqualTo(failure.thrown().getStackTrace());
  }

  @SuppressWarnings("unchecked")
  private static <T> T copyOf(T value) throws Exception {
    var bytes = new ByteArrayOutputStream();
    try (var out = new ObjectOutputStream(bytes)) {
      out.writeObject(value);
    }
    return (T) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
  }
}
