package dev.idstarter.internal.jdbc.counters;

import static dev.idstarter.internal.strategy.series.SeriesStore.NONE;

import dev.idstarter.internal.engine.record.CounterKey;
import dev.idstarter.internal.jdbc.connection.Dialect;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.springframework.jdbc.core.ArgumentPreparedStatementSetter;

/**
 * The writes to a series' row that create it if need be. On a server each is one statement: a locking read that finds no
 * row would lock a gap of MySQL's index, in which the first callers of two scopes deadlock.
 *
 * @param seconds after which a wait for the row ends; 0 to leave that to the session
 */
record SeriesRows(Dialect dialect, String table, Connection connection, int seconds) {

    static final String KEY = " WHERE tag = ? AND scope_key = ? AND period_start = ?";

    /** PostgreSQL's state for an upsert into a table without its key. On MySQL {@link #requireKey} reports the same. */
    static final String NO_PRIMARY_KEY = "42P10";

    private static final String COLUMNS = " (tag, scope_key, period_start, last_number) VALUES (?, ?, ?, ";
    private static final String DUPLICATE_KEY = "23505";

    static String select(String table) {
        return "SELECT last_number FROM " + table + KEY;
    }

    /** The parameters of {@link #KEY}. */
    static Object[] values(CounterKey key) {
        return new Object[] {key.storedAs(), key.scope(), key.period().toString()};
    }

    /** Returns the new value as the write itself reports it; NONE, with no change, if it would pass the highest. */
    long add(CounterKey key, int count, long unused, long highest) throws SQLException {
        long first = unused + count;
        long most = highest - count;
        long last = switch (dialect) {
            // The reply carries the argument of the last LAST_INSERT_ID that was evaluated, and 0 is none.
            case MYSQL ->
                upsert(
                        "INSERT INTO " + table + COLUMNS + "LAST_INSERT_ID(?)) ON DUPLICATE KEY UPDATE last_number ="
                                + " IF(last_number <= ?, LAST_INSERT_ID(last_number + ?), last_number + LAST_INSERT_ID(0))",
                        key,
                        first,
                        most,
                        count);
            case POSTGRESQL ->
                upsert(onConflict("s.last_number + ? WHERE s.last_number <= ?"), key, first, count, most);
            case H2 -> inTwoSteps("last_number + ?", " AND last_number <= " + most, key, first, count);
        };
        if (last == first && dialect == Dialect.MYSQL) {
            requireKey(key, first);
        }
        return last;
    }

    /** Without its key, as after {@code CREATE TABLE ... AS SELECT}, MySQL would insert a first number at every call. */
    private void requireKey(CounterKey key, long first) throws SQLException {
        raise(key, first);
        try (PreparedStatement rows = connection.prepareStatement("SELECT COUNT(*) FROM " + table + KEY)) {
            new ArgumentPreparedStatementSetter(values(key)).setValues(rows);
            try (ResultSet count = rows.executeQuery()) {
                if (count.next() && count.getLong(1) > 1) {
                    throw new SQLException("One counter has " + count.getLong(1) + " rows", NO_PRIMARY_KEY);
                }
            }
        }
    }

    void raise(CounterKey key, long number) throws SQLException {
        switch (dialect) {
            case MYSQL ->
                upsert(
                        insert() + " ON DUPLICATE KEY UPDATE last_number = GREATEST(last_number, ?)",
                        key,
                        number,
                        number);
            case POSTGRESQL -> upsert(onConflict("GREATEST(s.last_number, ?)"), key, number, number);
            case H2 -> inTwoSteps("GREATEST(last_number, ?)", "", key, number, number);
        }
    }

    private String insert() {
        return "INSERT INTO " + table + COLUMNS + "?)";
    }

    private String onConflict(String change) {
        return "INSERT INTO " + table + " AS s" + COLUMNS
                + "?) ON CONFLICT (tag, scope_key, period_start) DO UPDATE SET last_number = " + change;
    }

    private long upsert(String sql, CounterKey key, long... numbers) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql, new String[] {"last_number"})) {
            if (dialect != Dialect.H2) {
                statement.setQueryTimeout(seconds);
            }
            int at = 1;
            for (Object value : values(key)) {
                statement.setString(at++, (String) value);
            }
            for (long number : numbers) {
                statement.setLong(at++, number);
            }
            statement.executeUpdate();
            try (ResultSet written = statement.getGeneratedKeys()) {
                return written.next() && written.getLong(1) > 0 ? written.getLong(1) : NONE;
            }
        }
    }

    /** H2 locks no gaps, and goes on after a failed statement. Only the session's own limit ends its wait for a lock. */
    private long inTwoSteps(String change, String condition, CounterKey key, long first, long argument)
            throws SQLException {
        String update = "UPDATE " + table + " SET last_number = " + change.replace("?", "?4")
                + " WHERE tag = ?1 AND scope_key = ?2 AND period_start = ?3" + condition;
        try (Statement session = connection.createStatement()) {
            long usual;
            try (ResultSet limit = session.executeQuery("SELECT LOCK_TIMEOUT()")) {
                limit.next();
                usual = limit.getLong(1);
            }
            session.execute("SET LOCK_TIMEOUT " + (seconds > 0 ? seconds * 1000L : usual));
            try {
                long last = upsert(update, key, argument);
                return last != NONE ? last : inserted(key, first) ? first : upsert(update, key, argument);
            } finally {
                session.execute("SET LOCK_TIMEOUT " + usual);
            }
        }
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
