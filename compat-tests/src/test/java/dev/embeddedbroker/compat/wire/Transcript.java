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
  private final Normaliser normaliser;

  Transcript(String prefix) {
    normaliser = new Normaliser(prefix);
  }

  void add(ApiMessage request, int version, Object answer) {
    Api api = Messages.api(request);
    String label = api != null ? api.name() : ApiMessageType.fromApiKey(request.apiKey()).name();
    Object tree = Trees.of(answer, version);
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
