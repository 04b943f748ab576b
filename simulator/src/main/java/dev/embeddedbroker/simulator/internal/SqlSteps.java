package dev.embeddedbroker.simulator.internal;

import dev.embeddedbroker.simulator.internal.boot.Instance;
import dev.embeddedbroker.simulator.internal.boot.WeakTable;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.sql.SQLRecoverableException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * The steps of JDBC: the commit of a transaction that has written, or a write that commits itself.
 */
final class SqlSteps {
  private static final String CONNECTION_FAILURE = "08006";
  // The first table alone does not tell one kind of transaction from another.
  private static final int TABLES_IN_A_NAME = 3;
  private static final String NAME = "[\\w\"`\\[\\].]+";
  // "for update" and "on duplicate key update" name no table.
  private static final Pattern WRITE =
      Pattern.compile(
          "\\b(?:(?:insert|merge|replace|upsert)\\s+(?:ignore\\s+)?into|delete\\s+from|(?<!for\\s|key\\s|do\\s|on\\s)update|^\\W*call)\\s+(?:only\\s+)?("
              + NAME
              + ")",
          Pattern.CASE_INSENSITIVE);

  private static final Pattern ASKS_THE_TIME =
      Pattern.compile(
          "\\b(?:current_timestamp|localtimestamp|sysdate|systimestamp|(?:now|getdate|getutcdate|sysutcdatetime|\\w+_timestamp)\\s*\\(\\s*\\d?\\s*\\))",
          Pattern.CASE_INSENSITIVE);
  private static final Pattern QUOTED = Pattern.compile("'[^']*'");
  private static final Pattern CONDITION = Pattern.compile("\\bwhere\\b", Pattern.CASE_INSENSITIVE);

  /** Whether any statement in this JVM has had the database's own time in its condition. */
  static volatile boolean wentByTheDatabasesClock;

  private static final WeakTable<String> TABLE_OF_STATEMENT = new WeakTable<>();
  private static final WeakTable<List<String>> TABLES_OF_TRANSACTION = new WeakTable<>();

  private SqlSteps() {}

  static boolean isJdbc(Object target) {
    return target instanceof Statement
        || target instanceof Connection
        || target instanceof DataSource
        || target instanceof Driver;
  }

  static OutsideCalls.Ending begin(String method, Object target, @Nullable Object[] arguments)
      throws SQLException {
    Object first = arguments.length == 0 ? null : arguments[0];
    Optional<String> table = first instanceof String sql ? tableWrittenBy(sql) : Optional.empty();
    if (!wentByTheDatabasesClock && first instanceof String sql && goesByTheDatabasesClock(sql)) {
      wentByTheDatabasesClock = true;
    }
    if (target instanceof Driver || target instanceof DataSource) {
      return SqlSteps::acquired;
    }
    if (target instanceof Connection connection) {
      return onConnection(method, connection, first, table);
    }
    if (target instanceof Statement statement && method.equals("addBatch")) {
      table.ifPresent(written -> TABLE_OF_STATEMENT.put(statement, written));
    } else if (target instanceof Statement statement && method.startsWith("execute")) {
      String written =
          first instanceof String ? table.orElse(null) : TABLE_OF_STATEMENT.get(statement);
      if (written != null && !statement.isClosed()) {
        return write(statement, written);
      }
    }
    return OutsideCalls.Ending.NOTHING;
  }

  static boolean goesByTheDatabasesClock(String sql) {
    // PostgreSQL's driver has a query whose condition quotes the keywords of SQL.
    String code = QUOTED.matcher(sql).replaceAll("''");
    Matcher condition = CONDITION.matcher(code);
    return condition.find() && ASKS_THE_TIME.matcher(code).find(condition.end());
  }

  /** The table's own name, in lower case. */
  static Optional<String> tableWrittenBy(String sql) {
    Matcher write = WRITE.matcher(sql);
    if (!write.find()) {
      return Optional.empty();
    }
    String qualified = write.group(1).replaceAll("[\"`\\[\\]]", "");
    return Optional.of(
        qualified.substring(qualified.lastIndexOf('.') + 1).toLowerCase(Locale.ROOT));
  }

  private static OutsideCalls.Ending onConnection(
      String method, Connection connection, @Nullable Object argument, Optional<String> table)
      throws SQLException {
    if (method.startsWith("prepare") && table.isPresent()) {
      return statement -> {
        if (statement != null) {
          TABLE_OF_STATEMENT.put(statement, table.get());
        }
        return statement;
      };
    }
    boolean commits =
        method.equals("commit")
            || (method.equals("setAutoCommit") && Boolean.TRUE.equals(argument));
    if ((commits || (method.equals("rollback") && argument == null)) && !connection.isClosed()) {
      Object session = sessionOf(connection);
      List<String> written = TABLES_OF_TRANSACTION.get(session);
      TABLES_OF_TRANSACTION.remove(session);
      if (commits && written != null) {
        return step(connection, String.join(".", written), result -> true);
      }
    }
    return OutsideCalls.Ending.NOTHING;
  }

  private static OutsideCalls.Ending write(Statement statement, String table) throws SQLException {
    Connection connection = statement.getConnection();
    if (connection.getAutoCommit()) {
      return step(connection, table, result -> changedRows(statement, result));
    }
    Object session = sessionOf(connection);
    return result -> {
      List<String> tables =
          new ArrayList<>(
              Objects.requireNonNullElse(TABLES_OF_TRANSACTION.get(session), List.of()));
      if (tables.size() < TABLES_IN_A_NAME
          && !tables.contains(table)
          && changedRows(statement, result)) {
        tables.add(table);
        TABLES_OF_TRANSACTION.put(session, tables);
      }
      return result;
    };
  }

  private static OutsideCalls.Ending step(
      Connection connection, String table, Predicate<@Nullable Object> hadEffect)
      throws SQLException {
    OutsideStep step = new OutsideStep("sql", table);
    Sandbox sandbox = Sandbox.current().orElse(null);
    if (sandbox != null && sandbox.takes(step, false)) {
      if (!connection.getAutoCommit()) {
        connection.rollback();
      }
      throw lostConnection();
    }
    return result -> {
      if (hadEffect.test(result)) {
        Effects.note(step);
      }
      if (sandbox != null && sandbox.takes(step, true)) {
        throw lostConnection();
      }
      return result;
    };
  }

  private static boolean changedRows(Statement statement, @Nullable Object result) {
    try {
      return !(result instanceof Long rows && rows == 0)
          && !(Boolean.FALSE.equals(result) && statement.getUpdateCount() == 0);
    } catch (SQLException unknown) {
      return true;
    }
  }

  /** Pools and frameworks wrap a connection, and a statement may name any of the layers. */
  private static Object sessionOf(Connection connection) throws SQLException {
    Connection inner = connection.getMetaData().getConnection();
    return Objects.requireNonNullElse(
        inner == null ? null : inner.unwrap(Connection.class), connection);
  }

  private static @Nullable Object acquired(@Nullable Object connection) {
    if (connection instanceof Connection) {
      Instance.holds(connection);
    }
    return connection;
  }

  private static SQLException lostConnection() {
    return new SQLRecoverableException(
        "The connection to the database was lost (a fault of the search)", CONNECTION_FAILURE);
  }
}
