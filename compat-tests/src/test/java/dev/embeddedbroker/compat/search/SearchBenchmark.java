package dev.embeddedbroker.compat.search;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * Searches each planted bug once, or each sound twin some times. Arguments: searches of each twin
 * (0 for the bugs), searches at once, and perhaps names.
 */
public final class SearchBenchmark {
  private SearchBenchmark() {}

  public static void main(String[] arguments) throws Exception {
    int searches = Integer.parseInt(arguments[0]);
    boolean sound = searches > 0;
    List<Planted> chosen =
        arguments.length > 2
            ? Stream.of(arguments).skip(2).map(Planted::named).toList()
            : Planted.all();
    List<Callable<Boolean>> work = new ArrayList<>();
    for (int round = 0; round < Math.max(1, searches); round++) {
      chosen.forEach(each -> work.add(() -> isRight(each, sound)));
    }
    int right = 0;
    for (Future<Boolean> result :
        Executors.newFixedThreadPool(Integer.parseInt(arguments[1])).invokeAll(work)) {
      right += result.get() ? 1 : 0;
    }
    System.out.printf("| %s | %d of %d |%n", sound ? "Silent" : "Found", right, work.size());
    System.exit(right == work.size() ? 0 : 1);
  }

  private static boolean isRight(Planted application, boolean sound) {
    long start = System.nanoTime();
    try {
      Optional<String> finding = application.search(sound);
      String result =
          finding
              .map(
                  text -> sound ? text : text.replaceFirst("(?s).*replay\\(\"([^\"]*)\".*", "`$1`"))
              .orElse("nothing");
      System.out.printf(
          "| %s | %s | %d s |%n",
          application, result, TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - start));
      return finding.isEmpty() == sound;
    } catch (Exception | AssertionError broken) {
      System.out.printf("| %s | no verdict: %s |%n", application, broken);
      return false;
    }
  }
}
