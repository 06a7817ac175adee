package dev.idstarter.internal.columns;

import static dev.idstarter.internal.Text.reason;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.sql.Types;
import java.util.List;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.jdbc.DatabaseDriver;
import org.springframework.jdbc.CannotGetJdbcConnectionException;
import org.springframework.jdbc.core.RowCallbackHandler;
import org.springframework.jdbc.datasource.DataSourceUtils;

/** Queries of the application's tables, on the calling thread's own connection if it has one, and within a time limit. */
final class Queries {

    private static final int FETCH_SIZE = 5_000;

    /** PostgreSQL's state for a statement that was cancelled. */
    private static final String CANCELLED = "57014";

    /** Text for a column of any type. PostgreSQL converts it only if it comes without a type of its own. */
    record Untyped(String text) {}

    interface Work<T> {
        T on(Connection connection) throws SQLException;
    }

    private Queries() {}

    static <T> T withConnection(DataSource source, Work<T> work) throws SQLException {
        Connection connection;
        try {
            connection = DataSourceUtils.getConnection(source);
        } catch (CannotGetJdbcConnectionException e) {
            throw new SQLException(reason(e), e);
        }
        try {
            return work.on(connection);
        } finally {
            DataSourceUtils.releaseConnection(connection, source);
        }
    }

    static DatabaseDriver driverOf(Connection connection) throws SQLException {
        return DatabaseDriver.fromProductName(connection.getMetaData().getDatabaseProductName());
    }

    /**
     * Passes the rows to the reader, without holding them all in memory.
     *
     * @param most how many rows to read; 0 for all
     * @throws SQLTimeoutException at the deadline
     */
    static void run(
            DataSource source, String sql, List<Object> arguments, int most, long deadline, RowCallbackHandler reader)
            throws SQLException {
        withConnection(source, connection -> {
            boolean postgres = driverOf(connection) == DatabaseDriver.POSTGRESQL;
            // PostgreSQL's driver fetches in parts only within a transaction.
            boolean ownTransaction = postgres && most == 0 && connection.getAutoCommit();
            if (ownTransaction) {
                connection.setAutoCommit(false);
            }
            try (PreparedStatement statement = connection.prepareStatement(sql)) {
                for (int i = 0; i < arguments.size(); i++) {
                    if (arguments.get(i) instanceof Untyped untyped) {
                        statement.setObject(i + 1, untyped.text(), postgres ? Types.OTHER : Types.VARCHAR);
                    } else {
                        statement.setObject(i + 1, arguments.get(i));
                    }
                }
                statement.setMaxRows(most);
                if (most == 0) {
                    statement.setFetchSize(
                            connection.getMetaData().getDriverName().startsWith("MySQL")
                                    ? Integer.MIN_VALUE
                                    : FETCH_SIZE);
                }
                read(statement, deadline, reader);
            } catch (SQLException e) {
                throw CANCELLED.equals(e.getSQLState()) || e instanceof SQLTimeoutException ? overdue(e) : e;
            } finally {
                if (ownTransaction && !connection.isClosed()) {
                    connection.rollback();
                    connection.setAutoCommit(true);
                }
            }
            return true;
        });
    }

    private static void read(PreparedStatement statement, long deadline, RowCallbackHandler reader)
            throws SQLException {
        long left = deadline - System.nanoTime();
        if (left <= 0) {
            throw overdue(null);
        }
        // H2 keeps the limit for the whole session.
        int usual = statement.getQueryTimeout();
        statement.setQueryTimeout((int) NANOSECONDS.toSeconds(left - 1) + 1);
        try (ResultSet rows = statement.executeQuery()) {
            while (rows.next()) {
                if (System.nanoTime() - deadline > 0) {
                    // MySQL's drivers would otherwise read the remaining rows before they close the result.
                    statement.cancel();
                    throw overdue(null);
                }
                reader.processRow(rows);
            }
        } finally {
            if (!statement.isClosed()) {
                statement.setQueryTimeout(usual);
            }
        }
    }

    private static SQLTimeoutException overdue(@Nullable SQLException cause) {
        return new SQLTimeoutException("it took longer than its time limit", cause);
    }

    /** A value as an ID is written: without a decimal's zeros, and without the spaces that fill a {@code char} column. */
    static @Nullable String text(ResultSet row, int column) throws SQLException {
        Object value = row.getObject(column);
        if (value instanceof BigDecimal decimal) {
            return decimal.stripTrailingZeros().toPlainString();
        }
        return value == null
                ? null
                : (value instanceof byte[] binary ? new String(binary, UTF_8) : value.toString()).stripTrailing();
    }
}
