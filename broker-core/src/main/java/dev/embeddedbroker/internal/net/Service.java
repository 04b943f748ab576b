package dev.embeddedbroker.internal.net;

import dev.embeddedbroker.internal.api.RequestDecoder;
import dev.embeddedbroker.internal.api.Stage;
import dev.embeddedbroker.internal.security.Tls;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What a connection needs from the broker.
 *
 * @param tls null for plain text
 * @param stages the first stage on a request's way
 * @param onBug takes an exception that is our fault and not the client's
 * @param onServed runs after each request, for those who wait on the broker's state
 */
public record Service(
    Traffic traffic,
    @Nullable Tls tls,
    RequestDecoder decoder,
    Stage stages,
    Consumer<Throwable> onBug,
    Runnable onServed) {}
