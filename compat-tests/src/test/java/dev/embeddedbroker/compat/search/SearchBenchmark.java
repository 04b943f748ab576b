package dev.embeddedbroker.compat.search;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Searches each planted bug once, or each sound twin some times. Arguments: searches of each twin
 * (0 for the bugs), searches at once, and perhaps names.
 */
public final class SearchBenchmark {
  private static final Pattern TRIED =
      Pattern.compile("with (\\d+ of \\d+ single faults?).* and (\\d+ sequences?)");

  private SearchBenchmark() {}

  public static void main(String[] arguments) throws Exception {
    boolean sound = Integer.parseInt(arguments[0]) > 0;
    int searches = Math.max(1, Integer.parseInt(arguments[0]));
    if (searches > PlantedSearch.MOST_SEARCHES) {
      throw new IllegalArgumentException(
          "At most " + PlantedSearch.MOST_SEARCHES + " searches of each");
    }
    List<Planted> chosen =
        arguments.length > 2
            ? Stream.of(arguments).skip(2).map(Planted::named).toList()
            : Planted.all();
    List<Callable<Long>> work = new ArrayList<>();
    chosen.forEach(each -> work.add(() -> rightVerdicts(each, sound, searches)));
    long right = 0;
    for (Future<Long> result :
        Executors.newFixedThreadPool(Integer.parseInt(arguments[1])).invokeAll(work)) {
      right += result.get();
    }
    int all = chosen.size() * searches;
    System.out.printf("| %s | %d of %d |%n", sound ? "Silent" : "Found", right, all);
    System.exit(right == all ? 0 : 1);
  }

  private static long rightVerdicts(Planted application, boolean sound, int searches)
      throws IOException {
    Path store =
        Files.createTempDirectory(
            Files.createDirectories(Path.of("target", "planted")), application.name());
    List<PlantedSearch.Result> results = PlantedSearch.of(application, sound, store, searches);
    Files.write(
        store.resolve("verdicts.txt"), results.stream().map(PlantedSearch.Result::text).toList());
    for (PlantedSearch.Result result : results) {
      Matcher tried = TRIED.matcher(result.text());
      System.out.printf(
          "| %s | %s |%n",
          application,
          result.passed() && tried.find()
              ? "nothing after " + tried.group(1) + " and " + tried.group(2)
              : result.schedule().map(line -> "`" + line + "`").orElse("no verdict: see " + store));
    }
    return results.stream()
        .filter(result -> sound ? result.passed() : result.schedule().isPresent())
        .count();
  }
}
