package dev.idstarter.internal.jdbc.counters;

import static dev.idstarter.internal.Text.quote;

import dev.idstarter.internal.engine.record.CounterKey;
import dev.idstarter.internal.jdbc.connection.Dialect;
import dev.idstarter.internal.jdbc.connection.Sql;
import dev.idstarter.internal.strategy.series.ScopeRows.FormatRow;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.function.UnaryOperator;
import org.springframework.jdbc.core.ArgumentPreparedStatementSetter;

/**
 * The statements on a scope's row of formats. A change inserts the row before it locks it, for the reason that
 * {@link SeriesRows} gives.
 *
 * @param seconds after which a wait for the row ends; 0 to leave that to the session
 */
record FormatRows(Dialect dialect, String table, Connection connection, int seconds) {

    static final String PRIMARY_KEY = "(tag, scope_key)";
    private static final String KEY = " WHERE tag = ? AND scope_key = ?";

    /** Has the parameters {@code tag} and {@code scope_key}. */
    static String select(String table) {
        return "SELECT scope_key, chosen, max_number, printed FROM " + table + KEY;
    }

    /** Reads the result of {@link #select}, and throws if the table has taken another scope for this one, or has two. */
    static FormatRow onlyRow(ResultSet row, Dialect dialect, String table, CounterKey key) throws SQLException {
        if (!row.next()) {
            return FormatRow.EMPTY;
        }
        if (!key.scope().equals(row.getString(1))) {
            throw inexact(dialect, table, "the scope " + quote(key.scope()) + " apart from others");
        }
        String printed = row.getString(4);
        FormatRow found = new FormatRow(
                row.getString(2), row.getLong(3), printed.isEmpty() ? List.of() : List.of(printed.split("\n")));
        if (row.next()) {
            throw new SQLException(
                    "Table " + table + " lacks its primary key " + PRIMARY_KEY, SeriesRows.NO_PRIMARY_KEY);
        }
        return found;
    }

    /** The ending is empty, or {@link Sql#LOCKING}. */
    FormatRow read(CounterKey key, String ending) throws SQLException {
        // A plain read waits for no row, so the socket's limit is enough, and the driver needs no timer.
        try (PreparedStatement select =
                        prepare(ending.isEmpty() ? 0 : seconds, select(table) + ending, key.storedAs(), key.scope());
                ResultSet row = select.executeQuery()) {
            return onlyRow(row, dialect, table, key);
        }
    }

    FormatRow change(CounterKey key, UnaryOperator<FormatRow> change) throws SQLException {
        return LockTimeout.within(dialect, connection, seconds, () -> {
            create(key);
            FormatRow found = read(key, Sql.LOCKING);
            FormatRow next = change.apply(found);
            if (!next.equals(found)) {
                update(
                        "UPDATE " + table + " SET chosen = ?, max_number = ?, printed = ?" + KEY,
                        next.chosen(),
                        next.maxNumber(),
                        String.join("\n", next.printed()),
                        key.storedAs(),
                        key.scope());
                // MySQL turns characters that a connection lacks into question marks, and may cut text, in silence.
                if (dialect == Dialect.MYSQL && !next.equals(read(key, Sql.LOCKING))) {
                    throw inexact(dialect, table, "the text of a format");
                }
            }
            return next;
        });
    }

    private void create(CounterKey key) throws SQLException {
        String insert =
                "INSERT INTO " + table + " (tag, scope_key, chosen, max_number, printed) VALUES (?, ?, '', 0, '')"
                        + switch (dialect) {
                            case MYSQL -> " ON DUPLICATE KEY UPDATE tag = tag";
                            case POSTGRESQL -> " ON CONFLICT " + PRIMARY_KEY + " DO NOTHING";
                            case H2 -> "";
                        };
        // Only PostgreSQL says that the key is missing. Elsewhere a second insert shows it, as a second row.
        for (int inserts = dialect == Dialect.POSTGRESQL ? 1 : 2; inserts > 0; inserts--) {
            try {
                update(insert, key.storedAs(), key.scope());
            } catch (SQLException e) {
                if (dialect != Dialect.H2 || !SeriesRows.DUPLICATE_KEY.equals(e.getSQLState())) {
                    throw e;
                }
            }
        }
    }

    private static SQLException inexact(Dialect dialect, String table, String what) {
        return new SQLException(
                "Table " + table + " does not keep " + what
                        + ". Give its columns the types and the collation of classpath:" + dialect.script
                        + ", and remove any characterEncoding but UTF-8 from the JDBC URL.",
                SeriesRows.SHARED_ROW);
    }

    private void update(String sql, Object... arguments) throws SQLException {
        try (PreparedStatement statement = prepare(seconds, sql, arguments)) {
            statement.executeUpdate();
        }
    }

    private PreparedStatement prepare(int limit, String sql, Object... arguments) throws SQLException {
        PreparedStatement statement = connection.prepareStatement(sql);
        if (dialect != Dialect.H2 && limit > 0) {
            statement.setQueryTimeout(limit);
        }
        new ArgumentPreparedStatementSetter(arguments).setValues(statement);
        return statement;
    }
}
