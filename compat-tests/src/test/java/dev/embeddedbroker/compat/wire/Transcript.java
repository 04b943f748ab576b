package dev.embeddedbroker.compat.wire;

import dev.embeddedbroker.Api;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.message.ApiMessageType;
import org.apache.kafka.common.protocol.ApiMessage;

/** What one side answered, normalised, in the order that the script read it. */
final class Transcript {
  /** Stands for the prefix of a run's unique names. */
  static final String OWN = "~";

  private final List<Step> steps = new ArrayList<>();
  private final Set<FaultErrors.Given> errors = new LinkedHashSet<>();
  private final String prefix;
  private final Normaliser normaliser;

  /** The ports are those of the nodes, in the order of their ids. */
  Transcript(String prefix, List<Integer> ports) {
    this.prefix = prefix;
    normaliser = new Normaliser(prefix, ports);
  }

  void add(ApiMessage request, int version, Object answer) {
    addTree(request, version, Trees.of(answer, version));
  }

  /** Leaves out what other scripts have put in the {@link SharedListings}. */
  void addOwnEntries(ApiMessage request, int version, ApiMessage answer) {
    addTree(
        request,
        version,
        SharedListings.keepOwn(label(request), Trees.of(answer, version), prefix));
  }

  private void addTree(ApiMessage request, int version, Object tree) {
    Api api = Messages.api(request);
    String label = label(request);
    if (api != null) {
      FaultErrors.collect(api, tree, errors);
    }
    steps.add(
        new Step(
            label,
            version,
            caller(),
            normaliser.apply("", Trees.ofRequest(request, version)),
            normaliser.apply(label, tree)));
  }

  void note(String label, Object value) {
    steps.add(
        new Step(
            label, -1, caller(), "", normaliser.apply(label, Trees.of(value, Short.MAX_VALUE))));
  }

  /** Names an id now, so that its name does not depend on the order of a later list. */
  void introduce(Uuid id) {
    normaliser.apply("", id);
  }

  void renameSharedPartitions() {
    normaliser.renameSharedPartitions();
  }

  boolean covers(Api api, int version) {
    return steps.stream()
        .anyMatch(step -> step.label.equals(api.name()) && step.version == version);
  }

  Set<FaultErrors.Given> errors() {
    return errors;
  }

  List<Step> steps() {
    return steps;
  }

  @Override
  public String toString() {
    return steps.stream()
        .map(step -> "  " + step.label + " " + step.request + "\n    -> " + step.answer + "\n")
        .collect(Collectors.joining());
  }

  private static String label(ApiMessage request) {
    Api api = Messages.api(request);
    return api != null ? api.name() : ApiMessageType.fromApiKey(request.apiKey()).name();
  }

  private static String caller() {
    return StackWalker.getInstance()
        .walk(
            frames ->
                frames
                    .filter(
                        frame ->
                            frame.getClassName().startsWith("dev.")
                                && frame.getClassName().contains("Test"))
                    .map(frame -> frame.getFileName() + ":" + frame.getLineNumber())
                    .reduce((inner, outer) -> outer)
                    .orElse(""));
  }

  /** The request and the answer are trees of maps, lists and strings. */
  record Step(String label, int version, String line, Object request, Object answer) {}
}
