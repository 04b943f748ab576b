/**
 * Sends the same requests to real Kafka and to the embedded broker, and compares the answers.
 *
 * <pre>{@code
 * @WireCase(Api.HEARTBEAT)  // Also: from, to, on = Brokers.ThreeNodes.class, alone = true
 * void unknownMember(Wire wire) {  // Runs once for each side and version, versions concurrently.
 *   TestTopic topic = wire.createTopic("orders", 2, "cleanup.policy=compact");  // name(), id()
 *   String group = wire.group("g");  // Unique, equal on both sides, and its coordinator is ready.
 *   HeartbeatResponseData reply = wire.call(new HeartbeatRequestData().setGroupId(group));
 *   Link.Pending join = wire.connect().send(request);  // Later: join.get() or join.expectClosed().
 *   wire.settle(describe, (DescribeGroupsResponseData r) -> isStable(r));  // Polls, uncompared.
 * }
 * }</pre>
 *
 * <p>The case's API goes out at {@code wire.version()}, and others at their highest. Fields that a
 * version lacks are dropped, so set both a topic's name and its id. {@code call}, {@code
 * eventually} and {@code compare} are compared; {@code quietly} and {@code settle} are not. Stamp
 * records from {@code Wire.BASE_TIME}. {@code Normaliser} renames ids and {@code Unordered} sorts
 * lists; any other difference needs a row in docs/differences.md. {@code -Dcompat.transcript=true}
 * prints what Kafka answered, and {@code -Dcompat.patience=5} shortens every wait to 5 s.
 */
package dev.embeddedbroker.compat.wire;
