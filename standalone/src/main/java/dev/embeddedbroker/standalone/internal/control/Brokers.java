package dev.embeddedbroker.standalone.internal.control;

import dev.embeddedbroker.Broker;
import dev.embeddedbroker.internal.cluster.TopicText;
import dev.embeddedbroker.internal.runtime.BrokerBuilder;
import dev.embeddedbroker.internal.text.Words;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/** The brokers behind one control API: the one of the command line, and those that tests start. */
public final class Brokers {
  static final String MAIN = "main";

  private static final int MOST = 500;

  private final Map<String, Hosted> byId = new ConcurrentHashMap<>();
  private final AtomicInteger started = new AtomicInteger();
  private final Supplier<BrokerBuilder> builders;
  private final InetSocketAddress registryAddress;

  /** A broker, and the faults and rivals that callers know by number. */
  record Hosted(String id, Broker broker, List<Object> handles) {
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

  public Brokers(Supplier<BrokerBuilder> builders, InetSocketAddress registryAddress) {
    this.builders = builders;
    this.registryAddress = registryAddress;
  }

  void setMain(Broker broker) {
    byId.put(MAIN, new Hosted(MAIN, broker, new ArrayList<>()));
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
        .sorted(Comparator.comparing(each -> each.id.equals(MAIN) ? 0 : Integer.parseInt(each.id)))
        .toList();
  }

  Hosted start(Request request) {
    if (byId.size() >= MOST) {
      throw new IllegalStateException(
          MOST + " brokers are running. Close those that tests are done with");
    }
    BrokerBuilder builder = builders.get().port(0);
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
    Hosted hosted =
        new Hosted(Integer.toString(started.incrementAndGet()), builder.start(), new ArrayList<>());
    byId.put(hosted.id, hosted);
    return hosted;
  }

  void close(String id) {
    Hosted hosted = get(id);
    if (id.equals(MAIN)) {
      throw new IllegalStateException("The main broker ends with its process");
    }
    byId.remove(id);
    hosted.broker.close();
  }
}
