package dev.embeddedbroker.simulator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.embeddedbroker.simulator.internal.Sandbox;
import dev.embeddedbroker.simulator.internal.Simulator;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(120)
class OutsideStepsTest {
  private final List<String> steps = new CopyOnWriteArrayList<>();
  private final Sandbox sandbox = Simulator.newSandbox("app");
  private volatile String failing = "";

  @BeforeEach
  void listen() {
    sandbox.onStep(
        (step, after) -> {
          String words = (after ? "after " : "before ") + step.kind() + ":" + step.name();
          steps.add(words);
          return !failing.isEmpty() && words.startsWith(failing);
        });
  }

  @ParameterizedTest
  @ValueSource(strings = {"jdk", "jdk-async", "url", "apache5", "apache4", "okhttp", "reactor"})
  void anHttpCallIsOneStepThatCanFailBeforeOrAfterItsEffect(String client) throws Exception {
    AtomicInteger charges = new AtomicInteger();
    HttpServer payments =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    payments.createContext(
        "/",
        exchange -> {
          charges.incrementAndGet();
          exchange.sendResponseHeaders(200, -1);
          exchange.close();
        });
    payments.start();
    String url =
        "http://127.0.0.1:" + payments.getAddress().getPort() + "/v1/orders/42/charges?key=7";
    try {
      assertThat(sandbox.call(() -> post(client, url)).get()).isEqualTo(200);
      assertThat(steps)
          .containsExactly(
              "before http:POST.v1.orders.charges", "after http:POST.v1.orders.charges");
      failing = "before";
      assertThatThrownBy(sandbox.call(() -> post(client, url))::get)
          .hasRootCauseInstanceOf(IOException.class);
      assertThat(charges).hasValue(1);
      failing = "after";
      assertThatThrownBy(sandbox.call(() -> post(client, url))::get)
          .hasRootCauseInstanceOf(IOException.class);
      assertThat(charges).hasValue(2);

      // What the client shares across the JVM still serves the next instance.
      sandbox.crash();
      assertThat(Simulator.newSandbox("successor").call(() -> post(client, url)).get())
          .isEqualTo(200);
    } finally {
      payments.stop(0);
    }
  }

  @ParameterizedTest
  @CsvSource({"none, 3", "before sql:orders.audit, 1", "after sql:orders.audit, 3"})
  void onlyWhatCommitsAWriteIsAStep(String fault, int rows) throws Exception {
    try (HikariDataSource pool = pool();
        Connection own = pool.getConnection()) {
      own.createStatement().execute("create table orders (id int); create table audit (id int)");
      failing = fault;
      CompletableFuture<Boolean> work =
          Instances.start(
              sandbox,
              () -> {
                try (Connection connection = pool.getConnection()) {
                  connection
                      .createStatement()
                      .executeUpdate("INSERT INTO public.\"AUDIT\" values (1)");
                  connection.setAutoCommit(false);
                  connection.prepareStatement("select * from orders for update").executeQuery();
                  connection
                      .prepareStatement("update orders set id = 0 where id < 0")
                      .executeUpdate();
                  connection.commit();
                  connection.prepareStatement("insert into orders values (1)").executeUpdate();
                  connection.prepareStatement("insert into audit values (2)").executeUpdate();
                  connection.commit();
                }
              });
      assertThat(work.handle((done, thrown) -> thrown instanceof SQLException).get())
          .isEqualTo(!fault.equals("none"));
      assertThat(steps)
          .startsWith("before sql:audit", "after sql:audit", "before sql:orders.audit")
          .hasSize(fault.startsWith("before") ? 3 : 4);
      assertThat(count(own, "select (select count(*) from orders) + (select count(*) from audit)"))
          .isEqualTo(rows);
    }
  }

  @Test
  void theTestsPoolGetsItsConnectionBackFromACrash() throws Exception {
    try (HikariDataSource pool = pool();
        Connection own = pool.getConnection()) {
      own.createStatement().execute("create table orders (id int primary key)");
      CountDownLatch wrote = new CountDownLatch(1);
      Instances.start(
          sandbox,
          () -> {
            try (Connection connection = pool.getConnection()) {
              connection.setAutoCommit(false);
              connection.createStatement().execute("insert into orders values (1)");
              wrote.countDown();
              Instances.forEver();
            }
          });
      wrote.await();
      sandbox.crash();
      sandbox.dispose();
      try (Connection next = pool.getConnection()) {
        next.createStatement().execute("insert into orders values (1)");
        assertThat(count(next, "select count(*) from orders")).isEqualTo(1);
      }
    }
  }

  private static HikariDataSource pool() {
    HikariConfig config = new HikariConfig();
    config.setJdbcUrl("jdbc:h2:mem:" + UUID.randomUUID());
    config.setMaximumPoolSize(2);
    config.setMinimumIdle(0);
    return new HikariDataSource(config);
  }

  private static int count(Connection connection, String query) throws SQLException {
    ResultSet result = connection.createStatement().executeQuery(query);
    result.next();
    return result.getInt(1);
  }

  private static int post(String client, String url) throws Exception {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(url)).POST(HttpRequest.BodyPublishers.noBody()).build();
    return switch (client) {
      case "jdk" ->
          HttpClient.newHttpClient()
              .send(request, HttpResponse.BodyHandlers.discarding())
              .statusCode();
      case "jdk-async" ->
          HttpClient.newHttpClient()
              .sendAsync(request, HttpResponse.BodyHandlers.discarding())
              .get()
              .statusCode();
      case "url" -> {
        HttpURLConnection connection = (HttpURLConnection) request.uri().toURL().openConnection();
        connection.setRequestMethod("POST");
        int status = connection.getResponseCode();
        connection.getInputStream().close();
        yield status;
      }
      case "apache5" ->
          org.apache.hc.client5.http.impl.classic.HttpClients.createDefault()
              .execute(
                  new org.apache.hc.client5.http.classic.methods.HttpPost(url),
                  response -> response.getCode());
      case "apache4" ->
          org.apache.http.impl.client.HttpClients.createDefault()
              .execute(new org.apache.http.client.methods.HttpPost(url))
              .getStatusLine()
              .getStatusCode();
      case "okhttp" ->
          new okhttp3.OkHttpClient()
              .newCall(
                  new okhttp3.Request.Builder()
                      .url(url)
                      .post(okhttp3.RequestBody.create(new byte[0]))
                      .build())
              .execute()
              .code();
      default ->
          reactor.netty.http.client.HttpClient.create()
              .post()
              .uri(url)
              .response()
              .block()
              .status()
              .code();
    };
  }
}
