package dev.embeddedbroker.standalone.internal.control;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.Report;
import dev.embeddedbroker.internal.hooks.BuilderHooks;
import dev.embeddedbroker.internal.shared.text.TopicText;
import dev.embeddedbroker.internal.shared.text.Words;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The brokers behind one control API: the one of the command line, and those that tests start. */
public final class Brokers {
  static final String MAIN = "main";

  private static final int MOST = 500;

  private final Map<String, Hosted> byId = new ConcurrentHashMap<>();
  private final AtomicInteger started = new AtomicInteger();
  private final Supplier<BuilderHooks> builders;
  private final InetSocketAddress registryAddress;

  private volatile Listener listener = (label, verdict, report) -> {};

  /**
   * @param name what the caller has called the broker, which is usually the name of its test
   */
  public record Label(String id, @Nullable String name) {
    @Override
    public String toString() {
      return "Broker " + id + (name == null ? "" : ", " + Words.quoted(name));
    }
  }

  /** How the test of a broker ended. */
  public enum Verdict {
    PASSED,
    FAILED,
    UNKNOWN
  }

  /** Hears of a broker just before a caller closes it. */
  public interface Listener {
    void closing(Label label, Verdict verdict, Supplier<Report> report);
  }

  /** A broker, and the faults and rivals that callers know by number. */
  record Hosted(Label label, Broker broker, List<Object> handles) {
    String id() {
      return label.id;
    }

    synchronized int keep(Object handle) {
      handles.add(handle);
      return handles.size();
    }

    synchronized <T> T find(Class<T> type, String number) {
      int index = number.matches("[1-9]\\d{0,8}") ? Integer.parseInt(number) - 1 : handles.size();
      if (index >= handles.size() || !type.isInstance(handles.get(index))) {
        throw new HttpError(
            404,
            "There is no "
                + type.getSimpleName().toLowerCase(Locale.ROOT)
                + " "
                + Words.quoted(number));
      }
      return type.cast(handles.get(index));
    }
  }

  public Brokers(Supplier<BuilderHooks> builders, InetSocketAddress registryAddress) {
    this.builders = builders;
    this.registryAddress = registryAddress;
  }

  public void listen(Listener listener) {
    this.listener = listener;
  }

  /** The main broker comes first. */
  public Map<Label, Broker> running() {
    Map<Label, Broker> running = new LinkedHashMap<>();
    all().forEach(each -> running.put(each.label, each.broker));
    return running;
  }

  void setMain(Broker broker) {
    byId.put(MAIN, new Hosted(new Label(MAIN, null), broker, new ArrayList<>()));
  }

  Hosted get(String id) {
    return Optional.ofNullable(byId.get(id))
        .orElseThrow(
            () ->
                new HttpError(
                    404, "There is no broker " + Words.quoted(id) + ". It may have been closed"));
  }

  List<Hosted> all() {
    return byId.values().stream()
        .sorted(
            Comparator.comparing(each -> each.id().equals(MAIN) ? 0 : Integer.parseInt(each.id())))
        .toList();
  }

  Hosted start(Request request) {
    if (byId.size() >= MOST) {
      throw new IllegalStateException(
          MOST + " brokers are running. Close those that tests are done with");
    }
    BuilderHooks builder = builders.get();
    builder.port(0);
    request
        .fields()
        .path("config")
        .forEachEntry((name, value) -> builder.config(name, value.asText()));
    for (String text : request.texts("topics")) {
      TopicText topic = TopicText.parse(text, TopicText.defaultPartitions(builder.config()));
      builder.topic(topic.name(), topic.partitions());
    }
    if (request.has("nodes")) {
      builder.nodes(request.integer("nodes"));
    }
    if (request.has("kafkaVersion")) {
      builder.kafkaVersion(request.text("kafkaVersion"));
    }
    if (request.has("seed")) {
      builder.seed(request.fields().path("seed").asLong());
    }
    if (request.flag("kafkaDefaults")) {
      builder.kafkaDefaults();
    }
    if (request.flag("schemaRegistry")) {
      builder.schemaRegistry(registryAddress);
    }
    String name = request.has("name") ? Words.plain(request.text("name")) : null;
    Hosted hosted =
        new Hosted(
            new Label(Integer.toString(started.incrementAndGet()), name),
            builder.start(),
            new ArrayList<>());
    byId.put(hosted.id(), hosted);
    return hosted;
  }

  void close(String id, Verdict told) {
    Hosted hosted = get(id);
    if (id.equals(MAIN)) {
      throw new IllegalStateException("The main broker ends with its process");
    }
    byId.remove(id);
    Verdict verdict = Verdict.FAILED;
    try (Broker broker = hosted.broker) {
      try {
        broker.verify();
        verdict = told;
      } finally {
        listener.closing(hosted.label, verdict, broker::report);
      }
    }
  }
}
