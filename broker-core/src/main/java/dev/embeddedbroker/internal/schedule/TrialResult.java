package dev.embeddedbroker.internal.schedule;

import java.util.List;
import java.util.Set;

/**
 * What the broker saw of one run.
 *
 * @param struck how many of the schedule's faults struck
 * @param sightings the application's steps since the last of them
 * @param written the topics that the application wrote to
 * @param longestSilenceMillis the longest that the application did nothing while the test waited
 * @param cutShort whether a wait gave up before its time
 * @param spoiled why the run shows nothing about the application; empty if it does
 */
public record TrialResult(
    int struck,
    List<Sighting> sightings,
    Set<String> written,
    long longestSilenceMillis,
    boolean cutShort,
    String spoiled) {}
