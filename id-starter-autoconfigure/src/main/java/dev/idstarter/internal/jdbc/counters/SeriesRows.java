package dev.idstarter.internal.jdbc.counters;

import static dev.idstarter.internal.Text.quote;
import static dev.idstarter.internal.jdbc.counters.ScopeColumn.hex;
import static dev.idstarter.internal.strategy.series.SeriesStore.NONE;

import dev.idstarter.internal.engine.record.CounterKey;
import dev.idstarter.internal.jdbc.connection.Dialect;
import dev.idstarter.internal.jdbc.connection.Sql;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.springframework.jdbc.core.ArgumentPreparedStatementSetter;

/**
 * The writes to a series' row that create it if need be. On a server each is one statement: a locking read that finds no
 * row would lock a gap of MySQL's index, in which the first callers of two scopes deadlock.
 *
 * @param seconds after which a wait for the row ends; 0 to leave that to the session
 */
record SeriesRows(Dialect dialect, String table, Connection connection, int seconds) {

    static final String KEY = " WHERE tag = ? AND scope_key = ? AND period_start = ?";

    /** PostgreSQL's state for an upsert into a table without its key. On MySQL {@link #requireOwnRow} reports the same. */
    static final String NO_PRIMARY_KEY = "42P10";

    /** The state with which {@link #requireOwnRow} reports that MySQL takes one scope for another. */
    static final String SHARED_ROW = "22021";

    /** Hexadecimal digits pass any character set and collation unchanged. */
    private static final String EXACT_SCOPE = "HEX(CONVERT(scope_key USING utf8mb4)) = ?";

    /** MySQL counts a row that an upsert has changed as two. */
    private static final int UPDATED = 2;

    /**
     * What a write has reported.
     *
     * @param number NONE if it reported none
     */
    private record Written(int rows, long number) {}

    private static final String COLUMNS = " (tag, scope_key, period_start, last_number) VALUES (?, ?, ?, ";
    static final String DUPLICATE_KEY = "23505";

    /** PostgreSQL fails a prepared statement whose result changes its type, as when the column is widened. */
    static final String NUMBER = "CAST(last_number AS DECIMAL(19))";

    static String select(String table) {
        return "SELECT " + NUMBER + " FROM " + table + KEY;
    }

    /** The parameters of {@link #KEY}. */
    static Object[] values(CounterKey key) {
        return new Object[] {key.storedAs(), key.scope(), key.period().toString()};
    }

    /** Returns the new value as the write itself reports it; NONE, with no change, if it would pass the highest. */
    long add(CounterKey key, int count, long unused, long highest) throws SQLException {
        long first = unused + count;
        long most = highest - count;
        return switch (dialect) {
            case MYSQL -> addOnMySql(key, count, first, most);
            case POSTGRESQL ->
                upsert(onConflict("s.last_number + ? WHERE s.last_number <= ?"), key, first, count, most)
                        .number();
            case H2 -> inTwoSteps("last_number + ?", " AND last_number <= " + most, key, first, count);
        };
    }

    /**
     * The reply carries the argument of the last LAST_INSERT_ID that was evaluated, and 0 is none. For a new row it would
     * rather carry the value of an AUTO_INCREMENT column, which some hosts add unseen, but that row's number is known.
     */
    private long addOnMySql(CounterKey key, int count, long first, long most) throws SQLException {
        Written written = upsert(
                "INSERT INTO " + table + COLUMNS + "LAST_INSERT_ID(?)) ON DUPLICATE KEY UPDATE last_number ="
                        + " IF(last_number <= ? AND " + EXACT_SCOPE
                        + ", LAST_INSERT_ID(last_number + ?), last_number + LAST_INSERT_ID(0))",
                key,
                first,
                most,
                hex(key.scope()),
                count);
        if (written.rows() == UPDATED) {
            return written.number();
        }
        requireOwnRow(key);
        return written.number() == NONE ? NONE : first;
    }

    /**
     * Without its key, as after {@code CREATE TABLE ... AS SELECT}, MySQL would insert a first number at every call. And
     * it turns characters that the connection lacks into question marks, and may compare them without case or accents.
     */
    private void requireOwnRow(CounterKey key) throws SQLException {
        upsert(insert() + " ON DUPLICATE KEY UPDATE last_number = last_number", key, 0);
        try (PreparedStatement rows = connection.prepareStatement(
                "SELECT HEX(CONVERT(scope_key USING utf8mb4)) FROM " + table + KEY + Sql.LOCKING)) {
            new ArgumentPreparedStatementSetter(values(key)).setValues(rows);
            try (ResultSet row = rows.executeQuery()) {
                if (!row.next() || !hex(key.scope()).equals(row.getString(1))) {
                    throw new SQLException(
                            "The database does not keep the scope " + quote(key.scope()) + " apart from others. "
                                    + ScopeColumn.remedy(dialect, table),
                            SHARED_ROW);
                }
                if (row.next()) {
                    throw new SQLException(
                            "Table " + table + " lacks its primary key (tag, scope_key, period_start)", NO_PRIMARY_KEY);
                }
            }
        }
    }

    void raise(CounterKey key, long number) throws SQLException {
        switch (dialect) {
            case MYSQL -> {
                upsert(
                        insert() + " ON DUPLICATE KEY UPDATE last_number = GREATEST(last_number, ?)",
                        key,
                        number,
                        number);
                requireOwnRow(key);
            }
            case POSTGRESQL -> upsert(onConflict("GREATEST(s.last_number, ?)"), key, number, number);
            case H2 -> inTwoSteps("GREATEST(last_number, ?)", "", key, number, number);
        }
    }

    /** Changes a counter that this transaction has locked, if it still has that value. Returns the count of rows. */
    int replace(CounterKey key, long from, long to) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(
                "UPDATE " + table + " SET last_number = " + to + KEY + " AND last_number = " + from)) {
            new ArgumentPreparedStatementSetter(values(key)).setValues(statement);
            return statement.executeUpdate();
        }
    }

    private String insert() {
        return "INSERT INTO " + table + COLUMNS + "?)";
    }

    private String onConflict(String change) {
        return "INSERT INTO " + table + " AS s" + COLUMNS
                + "?) ON CONFLICT (tag, scope_key, period_start) DO UPDATE SET last_number = " + change + " RETURNING "
                + NUMBER;
    }

    private Written upsert(String sql, CounterKey key, Object... arguments) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql, new String[] {"last_number"})) {
            if (dialect != Dialect.H2) {
                statement.setQueryTimeout(seconds);
            }
            int at = 1;
            for (Object value : values(key)) {
                statement.setString(at++, (String) value);
            }
            for (Object argument : arguments) {
                statement.setObject(at++, argument);
            }
            int rows = statement.executeUpdate();
            try (ResultSet written = statement.getGeneratedKeys()) {
                return new Written(rows, written.next() && written.getLong(1) > 0 ? written.getLong(1) : NONE);
            }
        }
    }

    /** H2 locks no gaps, and goes on after a failed statement. Only the session's own limit ends its wait for a lock. */
    private long inTwoSteps(String change, String condition, CounterKey key, long first, long argument)
            throws SQLException {
        String update = "UPDATE " + table + " SET last_number = " + change.replace("?", "?4")
                + " WHERE tag = ?1 AND scope_key = ?2 AND period_start = ?3" + condition;
        return LockTimeout.within(dialect, connection, seconds, () -> {
            long last = upsert(update, key, argument).number();
            return last != NONE
                    ? last
                    : inserted(key, first)
                            ? first
                            : upsert(update, key, argument).number();
        });
    }

    private boolean inserted(CounterKey key, long number) throws SQLException {
        try {
            upsert(insert(), key, number);
            return true;
        } catch (SQLException e) {
            if (DUPLICATE_KEY.equals(e.getSQLState())) {
                return false;
            }
            throw e;
        }
    }
}
