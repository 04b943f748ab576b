package dev.embeddedbroker.simulation;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.Frames;
import dev.embeddedbroker.internal.cluster.InternalTopic;
import dev.embeddedbroker.internal.loop.Socketless;
import java.util.Random;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.Errors;

/** A client that takes one step at a time, with one request in flight. Any response may be lost. */
abstract class Actor {
  final Simulation sim;
  final Random random;
  private Socketless.Link link;
  private java.util.function.Consumer<byte[]> onAnswer;

  Actor(Simulation sim) {
    this.sim = sim;
    this.random = sim.random;
  }

  /** Decides on the next request. After a lost response it is called with nothing changed. */
  abstract void act();

  final void step() {
    if (onAnswer == null) {
      act();
    } else if (!link.isOpen() || sim.fault(0.03)) {
      disconnect();
    } else if (link.answer() != null) {
      var handler = onAnswer;
      onAnswer = null;
      handler.accept(link.answer());
    }
  }

  final void disconnect() {
    onAnswer = null;
    if (link != null) {
      link.close();
    }
  }

  final <R extends ApiMessage> void send(
      int nodeId, ApiMessage request, int version, java.util.function.Consumer<R> handler) {
    int target = nodeId < 0 || sim.fault(0.02) ? random.nextInt(Simulation.NODES) : nodeId;
    if (link == null || !link.isOpen() || link.nodeId() != target) {
      disconnect();
      link = sim.broker.connect(target);
    }
    onAnswer =
        frame -> {
          R response = Frames.response(frame, request.apiKey(), version);
          sim.note(this, response);
          handler.accept(response);
        };
    sim.note(this, request);
    link.send(Frames.request(request, version));
  }

  final int coordinator(InternalTopic kind, String key) {
    return sim.cluster.homeOf(kind, key).leader();
  }

  static boolean isRetriable(ErrorCode error) {
    return Errors.forCode(error.code()).exception()
        instanceof org.apache.kafka.common.errors.RetriableException;
  }

  static AssertionError unexpected(ApiMessage response) {
    return new AssertionError("A client that follows the protocol got " + response);
  }
}
