package dev.embeddedbroker.kit.internal.clients;

import java.lang.reflect.Type;
import java.util.List;

/**
 * The client that a test asks for.
 *
 * @param name what errors call it
 * @param typeArguments those of the key and the value; none for a raw type or an admin client
 * @param user empty for the super user
 * @param keySerde {@code void.class} for Kafka's own, and so too {@code valueSerde}
 */
public record ClientRequest(
    String name,
    Class<?> type,
    List<Type> typeArguments,
    List<String> config,
    String user,
    Class<?> keySerde,
    Class<?> valueSerde) {}
