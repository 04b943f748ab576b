package dev.embeddedbroker.internal.net;

import dev.embeddedbroker.internal.api.RequestDecoder;
import dev.embeddedbroker.internal.api.Stage;
import dev.embeddedbroker.internal.security.Security;
import java.util.function.Consumer;

/**
 * What a connection needs from the broker.
 *
 * @param stages the first stage on a request's way
 * @param onBug takes an exception that is our fault and not the client's
 * @param onServed runs after each request, for those who wait on the broker's state
 */
public record Service(
    Traffic traffic,
    Security security,
    RequestDecoder decoder,
    Stage stages,
    Consumer<Throwable> onBug,
    Runnable onServed) {}
