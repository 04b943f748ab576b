package bugs;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** The failures after which an application has started its stream again. */
public final class Restarts {
  private final List<Throwable> failures = new CopyOnWriteArrayList<>();

  public void add(Throwable failure) {
    failures.add(failure);
  }

  /** For a failure that the library promises to handle by itself. */
  public void assertNoneFor(Class<? extends Throwable> type) {
    assertEquals(
        List.of(), failures.stream().filter(type::isInstance).toList(), "The stream failed");
  }
}
