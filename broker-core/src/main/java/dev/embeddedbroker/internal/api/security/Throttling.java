package dev.embeddedbroker.internal.api.security;

import dev.embeddedbroker.Api;
import dev.embeddedbroker.internal.api.Call;
import dev.embeddedbroker.internal.api.Reply;
import dev.embeddedbroker.internal.protocol.Caller;
import dev.embeddedbroker.internal.security.quota.QuotaKind;
import dev.embeddedbroker.internal.security.quota.Quotas;
import org.apache.kafka.common.message.FetchRequestData;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.ObjectSerializationCache;
import org.apache.kafka.common.protocol.types.Schema;
import org.jspecify.annotations.Nullable;

/** Charges requests to their clients' quotas, and slows those that are over them (KIP-219). */
public final class Throttling {
  private static final double PERCENT_OF_A_SECOND_PER_NANO = 1e-7;

  private Throttling() {}

  /** Serves a call on a broker that has quotas. */
  public static Reply<?> serve(Call<?, ?> call, Quotas quotas) {
    Caller caller = call.caller();
    if (isPartOfConnecting(call.api())) {
      return call.handle();
    }
    if (call.request() instanceof FetchRequestData fetch) {
      fetch.setMaxBytes(Math.min(fetch.maxBytes(), quotas.maxFetchBytes(caller)));
    }
    long start = System.nanoTime();
    Reply<?> reply = call.handle();
    double share = (System.nanoTime() - start) * PERCENT_OF_A_SECOND_PER_NANO;
    int forMutations = quotas.takeMutationThrottle();
    reply.whenSettled(
        outcome -> {
          ApiMessage response = outcome.response();
          int forTime = response == null ? 0 : quotas.charge(QuotaKind.REQUEST_TIME, caller, share);
          int millis =
              Math.max(forMutations, Math.max(forTime, chargeBytes(call, response, quotas)));
          if (millis > 0) {
            caller.peer().muteFor(millis);
            if (response != null) {
              setThrottleTime(response, caller.version(), millis);
            }
          }
        });
    return reply;
  }

  private static boolean isPartOfConnecting(Api api) {
    return api == Api.API_VERSIONS || api == Api.SASL_HANDSHAKE || api == Api.SASL_AUTHENTICATE;
  }

  private static int chargeBytes(Call<?, ?> call, @Nullable ApiMessage response, Quotas quotas) {
    Caller caller = call.caller();
    if (call.api() == Api.PRODUCE) {
      return quotas.charge(QuotaKind.PRODUCED_BYTES, caller, call.size());
    }
    if ((call.api() == Api.FETCH || call.api() == Api.SHARE_FETCH)
        && response != null
        && quotas.limits(QuotaKind.FETCHED_BYTES, caller)) {
      return quotas.charge(
          QuotaKind.FETCHED_BYTES,
          caller,
          response.size(new ObjectSerializationCache(), caller.version()));
    }
    return 0;
  }

  // The generated responses agree on this field's name, but share no interface for it.
  private static void setThrottleTime(ApiMessage response, short version, int millis) {
    try {
      Schema[] schemas = (Schema[]) response.getClass().getField("SCHEMAS").get(null);
      if (schemas[version].get("throttle_time_ms") != null) {
        response.getClass().getMethod("setThrottleTimeMs", int.class).invoke(response, millis);
      }
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("Cannot set the throttle time of " + response.getClass(), e);
    }
  }
}
