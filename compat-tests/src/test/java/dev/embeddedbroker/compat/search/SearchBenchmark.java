package dev.embeddedbroker.compat.search;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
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
    int searches = Integer.parseInt(arguments[0]);
    boolean sound = searches > 0;
    List<Planted> chosen =
        arguments.length > 2
            ? Stream.of(arguments).skip(2).map(Planted::named).toList()
            : Planted.all();
    List<Callable<Boolean>> work = new ArrayList<>();
    for (int round = 0; round < Math.max(1, searches); round++) {
      int seed = Integer.getInteger("firstSeed", 1) + round;
      chosen.forEach(each -> work.add(() -> isRight(each, sound, seed)));
    }
    int right = 0;
    for (Future<Boolean> result :
        Executors.newFixedThreadPool(Integer.parseInt(arguments[1])).invokeAll(work)) {
      right += result.get() ? 1 : 0;
    }
    System.out.printf("| %s | %d of %d |%n", sound ? "Silent" : "Found", right, work.size());
    System.exit(right == work.size() ? 0 : 1);
  }

  private static boolean isRight(Planted application, boolean sound, int seed) throws IOException {
    long start = System.nanoTime();
    Path store =
        Files.createTempDirectory(
            Files.createDirectories(Path.of("target", "planted")), application.name());
    PlantedSearch.Result result =
        PlantedSearch.of(
            application,
            sound,
            store,
            Map.of("embeddedbroker.search.seed", Integer.toString(seed)));
    Files.writeString(store.resolve("verdict.txt"), result.text());
    Matcher tried = TRIED.matcher(result.text());
    System.out.printf(
        "| %s | %s | %d s |%n",
        application,
        result.passed() && tried.find()
            ? "nothing after " + tried.group(1) + " and " + tried.group(2)
            : result.schedule().map(line -> "`" + line + "`").orElse("no verdict: see " + store),
        TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - start));
    return sound ? result.passed() : result.schedule().isPresent();
  }
}
