package bugs;

import dev.embeddedbroker.junit.FaultTest;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/**
 * A search for an application that promises no repeat as long as it keeps its place in its group.
 */
@Retention(RetentionPolicy.RUNTIME)
@FaultTest(without = {"crash", "stall-and-crash", "zombie", "evict"})
public @interface RebalanceTest {}
