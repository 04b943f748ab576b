package dev.embeddedbroker.internal.trial;

import dev.embeddedbroker.ErrorCode;
import dev.embeddedbroker.internal.api.Call;
import dev.embeddedbroker.internal.api.Outcome;
import dev.embeddedbroker.internal.api.Reply;
import dev.embeddedbroker.internal.protocol.Refusal;
import dev.embeddedbroker.internal.schedule.Step;
import dev.embeddedbroker.internal.schedule.Strike;
import org.jspecify.annotations.Nullable;

/**
 * A request that a fault has stopped at its step.
 *
 * @param goOn lets it take effect, or sends its answer if it has
 */
record Hit(
    Strike strike,
    Call<?, ?> call,
    Reply<?> reply,
    Runnable goOn,
    @Nullable Instance instance,
    Conduct conduct) {
  void hangUp() {
    reply.settle(Outcome.HANG_UP);
  }

  void refuse(ErrorCode error) {
    call.refuse(new Refusal(error)).whenSettled(reply::settle);
  }

  Step step() {
    return strike.step();
  }
}
