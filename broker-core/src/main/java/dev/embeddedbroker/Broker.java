package dev.embeddedbroker;

import dev.embeddedbroker.internal.runtime.BrokerBuilder;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Function;

/**
 * A running Kafka broker. It is safe to use from any thread, and everything it returns is an
 * immutable copy.
 *
 * <pre>{@code
 * try (Broker broker = Broker.builder().topic("orders", 3).start()) {
 *   runTheApplication(broker.bootstrapServers());
 *   broker.topic("orders").awaitRecords(1);
 * }
 * }</pre>
 *
 * <p>This interface and the handles that it gives out are not for users to implement: later
 * releases add methods to them.
 */
public interface Broker extends AutoCloseable {
  /** Returns a builder for one node on a free loopback port, with no topics. */
  static Builder builder() {
    return new BrokerBuilder();
  }

  /** Returns the value for a client's {@code bootstrap.servers}. */
  String bootstrapServers();

  /**
   * Returns every property that a client needs to connect, security included. Where clients log in,
   * it is for the super user {@code admin}.
   *
   * <p>That user's password is random unless you declare it. If you bring JAAS lines, a trust store
   * or a key set, the user is called {@code embedded-admin}. The map has the first SASL mechanism,
   * and certificates as PEM text, so it names no files.
   *
   * <p>Unless it has {@link Builder#kafkaDefaults()}, the embedded broker adds {@code
   * auto.commit.interval.ms=100}. It adds {@code fetch.max.wait.ms=10} too, except where time is
   * skipped.
   *
   * <p>The map leaves out {@code heartbeat.interval.ms}, because {@code group.protocol=consumer}
   * refuses it.
   */
  Map<String, Object> clientConfig();

  /**
   * Returns every property that a client needs to connect as a user. For PLAIN and SCRAM the user
   * must be declared; a certificate or an OAUTHBEARER token is made for any name.
   *
   * @throws IllegalArgumentException if the user needs a password and was not declared
   * @throws IllegalStateException if the broker has neither SASL nor mutual TLS
   */
  Map<String, Object> clientConfig(String user);

  /**
   * Returns one of the listeners that the config {@code listeners} declares. The calls above are
   * for the first, or for the second if the first is {@code inter.broker.listener.name}. Embedded
   * only.
   *
   * @throws IllegalArgumentException if clients have no listener of that name
   */
  BrokerListener listener(String name);

  /**
   * Returns the config for one instance of a Kafka Streams application: {@link #clientConfig()},
   * the application's id, a commit interval of 100 ms unless the broker has {@link
   * Builder#kafkaDefaults()}, and a new state directory that is deleted when the broker closes. To
   * restart an instance with its state, use the same map again.
   */
  Map<String, Object> streamsConfig(String applicationId);

  /**
   * Waits until the application has finished its work: every running group has committed all that
   * it subscribes to, every consumer that assigns itself partitions has read them and polled again,
   * the test's records have had a reader, no producer in this JVM holds a record, and no
   * transaction is open. That follows a record through chains of listeners, retry topics and Kafka
   * Streams. It lasts 20 seconds at most, or what {@code embeddedbroker.timeout} says.
   *
   * <p>In detail:
   *
   * <ul>
   *   <li>A group whose consumers have closed is not running, and the random groups of injected
   *       consumers do not count.
   *   <li>An automatic commit counts as {@link Group#awaitCaughtUp()} says.
   *   <li>A consumer that uses {@code assign()} and has ever committed must commit its last records
   *       too, or poll on for 6 s. A Java consumer that the test itself polls does not count.
   *       Flink's tasks must have no record in hand.
   *   <li>A producer outside this JVM gets 2 s to repeat a send that failed.
   *   <li>The pools that the JVM shares must have finished what consumers handed to them, as {@link
   *       #idleWhen} says.
   *   <li>Each condition of {@link #idleWhen} must hold, and nothing may have happened for 100 ms.
   * </ul>
   *
   * <p>The test's records are those of a topic's handle, of a fixture and of an injected producer.
   * If no consumer has been given any of them, the wait fails, unless the test has read them back
   * through the handle. It also fails if a consumer comes during the wait and starts past them.
   * After an injected producer's records it returns all the same, since a test may call it only to
   * let the producer send. The test then fails at its end, unless the records have been read by
   * then.
   *
   * <p>For other unread records, the wait cannot know whether a reader is meant to come. That is so
   * for a second topic beside one that was read, and for any producer's records while no consumer
   * has run. The wait then lasts up to 5 s, once for each topic, if a thread has started since the
   * broker did and might be an application's. While no consumer has run, it also lasts until
   * nothing has happened for 1 s.
   *
   * <p>JMX metrics tell what a Java producer holds, and which thread polls a Java consumer. If they
   * leave a doubt, as when two producers share a {@code client.id}, the producer's fields are read
   * through {@code sun.misc.Unsafe}, about which JDK 24 and later print a warning.
   *
   * <p>A consumer in another process that stops polling looks busy, so close it.
   *
   * <p>On real Kafka it waits for the groups that are new since the test began, or that read a
   * topic which the test declared or took a handle on. It gives a first group 5 s to come, and does
   * not fail if none does. It does not see a consumer that uses {@code assign()}.
   *
   * @throws AssertionError if the time runs out; it says what is unfinished
   */
  void awaitIdle();

  /** As {@link #awaitIdle()}, with a time-out of your own. */
  void awaitIdle(Duration timeout);

  /**
   * Adds a condition of being idle, for work that the broker cannot see, such as an outbox that
   * must be empty. {@link #awaitIdle()}, the assertions that nothing or nothing more comes, and
   * {@link #reset()} wait for it. They call it often, on their own thread.
   *
   * <p>A condition that is added during a test ends with that test. One that is added before the
   * tests, or with no test framework, lasts as long as the broker.
   *
   * <p>The common pool, the default executor of {@code CompletableFuture}, and the shared
   * schedulers of Reactor, RxJava, Kotlin and Scala need no condition. No pool tells who gave it a
   * task, so in real time a task counts if it began after a consumer got records, and no wait has
   * found all at rest in between. On real Kafka, tasks count from a consumer's first fetch.
   *
   * <ul>
   *   <li>A task does not count if it polls a consumer, or while it waits for a queue, a connection
   *       to its port or a broker. Start any other endless task before the first record.
   *   <li>Where tests run in parallel, a task in another running test's class does not count. Other
   *       tasks may be anybody's, so they count for half the default time-out, and fail no wait.
   *   <li>A delay of Reactor or {@code CompletableFuture} counts until 5 s after the last delivery
   *       or commit, or a quarter of the default time-out if that is less. It fails no wait, and
   *       can be hidden by a timer that was set before the records came. Periodic tasks do not
   *       count.
   * </ul>
   *
   * <p>Other work needs a condition in real time, unless a Spring context shows it. That includes a
   * task that began before any record was delivered, which looks like a loop from the application's
   * start. It also includes the application's own threads and pools, virtual threads, and work that
   * holds no thread, such as a call with non-blocking I/O or a suspended coroutine.
   */
  void idleWhen(BooleanSupplier condition);

  /**
   * Returns a handle on a topic, which need not exist yet.
   *
   * @throws IllegalArgumentException if Kafka allows no topic of that name
   */
  Topic topic(String name);

  /**
   * Returns assertions on how a topic's records come out in others, such as a dead-letter topic.
   */
  Flow flow(String from, String to, String... orTo);

  /**
   * Starts an application, so that the test or a fault search can crash and restart it. The
   * function is called for each instance with a {@link #clientConfig()} that has the instance's own
   * addresses. It runs on a thread of the instance, and must return once that is started. All
   * threads, tasks and sockets that it creates are the instance's. {@link #bootstrapServers()} and
   * {@link #streamsConfig} give those threads the same addresses.
   */
  Application application(Function<Map<String, Object>, ? extends AutoCloseable> start);

  /**
   * Marks a step of the application's own, or of a stub that it calls. A fault search may strike
   * there, and may make this call throw an {@link IllegalStateException}. Otherwise it does
   * nothing.
   */
  void step(String name);

  /**
   * Returns the schema registry, whose address is in {@link #clientConfig()} too.
   *
   * @throws IllegalStateException unless one was declared
   */
  SchemaRegistry schemaRegistry();

  /** Returns a handle on a group, which need not exist yet. */
  Group group(String id);

  /**
   * Returns a handle on a node, to stop and start it. Embedded only.
   *
   * @throws IllegalArgumentException if there is no such node; ids count from 0
   */
  Node node(int id);

  /**
   * Returns the latest requests, some thousands of them, in order of arrival. Fetches and
   * heartbeats push out no other request, and no healthy request pushes out one that met an error
   * or a fault. Embedded only.
   *
   * <p>The journal has four parts of about 2 MB: fetches and heartbeats, and other requests, each
   * with and without an error or a fault. A full part drops its oldest.
   */
  List<RecordedRequest> requests();

  /**
   * Returns an account of the broker since its start or last {@link #reset()}, as a short text and
   * as a page with a timeline. The JUnit extension gives both to a test that fails. Embedded only.
   */
  Report report();

  /** Returns the means to make requests fail, wait or get lost. Embedded only. */
  Faults faults();

  /** Returns the broker's clock, which a test can move ahead. Embedded only. */
  BrokerClock clock();

  /**
   * Checks what can only be known when a test ends: that each rule was put in force, that each
   * fault has hit, and that each {@link Topic#assertNeverReceives} still holds. It then forgets
   * those checks. {@link #close()}, {@link #reset()} and the JUnit extension call it for you.
   *
   * <p>If the test has already failed, the extension attaches this failure to the test's own as
   * suppressed. Tests that run in parallel on one broker share its faults and its checks.
   *
   * @throws AssertionError if a check fails
   * @throws IllegalStateException if the broker has met a bug of its own since the last call
   */
  void verify();

  /**
   * Makes a shared broker ready for its next test: records, faults, the journal and the rebalance
   * history are gone, stopped nodes are started and replicate, rivals have left, and running
   * clients carry on. Topics, groups and the clock stay as they are, and offsets do not start again
   * at 0. Embedded only.
   *
   * <p>Running consumers first finish their work, for as long as they make progress, and producers
   * send what they hold. A transaction that is still open after that is aborted.
   *
   * <p>Open transactions get 2 s to end. A consumer that has read everything and polls on need not
   * commit, and one that the test itself polls does not count. Work is unfinished if it makes no
   * progress for a time-out, which is at least 35 s for Kafka Streams, or if a producer cannot send
   * within one.
   *
   * <p>Each log then starts at its old end, and leader epochs and producer sequences go on. A
   * consumer that was behind gets an empty batch that moves it there, so it sees no error and skips
   * nothing that is produced later. It still gets the records that it had already fetched. Members,
   * configs, ACLs, credentials, tokens and quotas stay.
   *
   * @throws AssertionError if {@link #verify()} fails, or if work is left unfinished; the broker is
   *     reset all the same
   */
  void reset();

  /**
   * Stops the broker and frees its ports, thread and memory. Calling it again does nothing.
   *
   * <p>The broker's handles then throw {@link IllegalStateException}. A broker that is never closed
   * does not keep the JVM alive.
   *
   * @throws AssertionError if {@link #verify()} fails; the broker stops all the same
   * @throws IllegalStateException if the broker met a bug of its own while it ran
   */
  @Override
  void close();

  /** Describes a broker. One builder can start any number of them. */
  interface Builder {
    /** Declares a topic, which exists by the time that a client can connect. */
    Builder topic(String name, int partitions);

    /** Declares a topic with topic configs of its own, such as {@code cleanup.policy}. */
    Builder topic(String name, int partitions, Map<String, ?> config);

    /**
     * Reads a file as {@link Topic#load} does. The topic has its records at the start, and again
     * after each {@link Broker#reset()}.
     */
    Builder fixture(String topic, Path file);

    /** Starts a schema registry with the broker. It needs the module {@code schema-registry}. */
    Builder schemaRegistry();

    /**
     * Sets a broker config under Kafka's name. It is applied, or has no effect that a client could
     * see, or is refused by {@link #start()}.
     */
    Builder config(String name, Object value);

    /**
     * Reads broker configs from a {@code server.properties}. Those of {@link #config} win over
     * them.
     *
     * <p>The file may be UTF-8, Latin-1, or UTF-16 with a byte-order mark, but no mix of them.
     */
    Builder configFile(Path file);

    /** Sets {@code broker.rack}, {@code listeners} or {@code advertised.listeners} for one node. */
    Builder nodeConfig(int nodeId, String name, Object value);

    /**
     * Sets the number of nodes. Their ids count from 0. The default is 1. Declared topics get a
     * replica on each, up to 3, unless {@code default.replication.factor} is set.
     */
    Builder nodes(int count);

    /**
     * Sets the port of node 0; further nodes take the ports after it. The default is that of the
     * config {@code listeners}, or else any free one.
     */
    Builder port(int port);

    /** Switches off the waits that are shorter than Kafka's. */
    Builder kafkaDefaults();

    /**
     * Advertises the APIs, versions and features of an earlier Kafka, such as {@code "3.6"}.
     *
     * @throws IllegalArgumentException unless it is a release from 2.8 on
     */
    Builder kafkaVersion(String version);

    /** Fixes the broker's own ids, and what each {@link FaultRule#withProbability} hits. */
    Builder seed(long seed);

    /**
     * Serves TLS only, with a certificate from an authority that is made for this broker.
     *
     * <p>The keys are P-256. The certificate is valid for {@code localhost}, {@code 127.0.0.1},
     * {@code ::1} and the advertised host.
     */
    Builder tls();

    /**
     * Serves TLS only, and requires a certificate of each client. Without SASL, the user {@code
     * alice} is then the principal {@code User:CN=alice}.
     *
     * <p>A user's name may also be a whole subject, such as {@code CN=billing,OU=Shop}.
     */
    Builder mutualTls();

    /**
     * Requires a SASL login, and allows this mechanism. Call it again to allow more; client configs
     * use the first.
     */
    Builder sasl(SaslMechanism mechanism);

    /**
     * Declares a user for PLAIN and SCRAM. With neither SASL nor mutual TLS, it switches on PLAIN.
     */
    Builder user(String name, String password);

    /**
     * Denies what no ACL allows, except to super users. With neither SASL nor mutual TLS, it
     * switches on PLAIN.
     */
    Builder enforceAcls();

    /** Enforces ACLs, and exempts this user from them, as {@code admin} always is. */
    Builder superUser(String name);

    /**
     * Starts a broker. Clients can connect when this returns.
     *
     * <p>A misspelt config name and a group timer outside its bounds are not valid. Neither are two
     * topics whose names differ only in {@code .} and {@code _}.
     *
     * @throws IllegalArgumentException if a config or a topic is not valid
     * @throws java.io.UncheckedIOException if a port cannot be bound
     */
    Broker start();
  }
}
