package dev.idstarter.internal.jdbc.counters;

import dev.idstarter.internal.engine.record.CounterKey;
import dev.idstarter.internal.jdbc.connection.Dialect;
import dev.idstarter.internal.jdbc.connection.Sql;

/** The SQL that a stopped series' message gives to an operator. Each text also clears the tag's mark. */
record SeriesRepairs(Dialect dialect, String table, StateTable states) {

    /** Raises a counter to N. */
    String raise(CounterKey key) {
        return "UPDATE " + table + " SET last_number = GREATEST(last_number, <N>)" + whereScope(key)
                + " AND period_start = '" + key.period() + "'; " + states.clearMark(key.tag())
                + " If the row is lost, first run: " + insert() + "VALUES (" + tagAndScope(key) + ", '" + key.period()
                + "', <N>);";
    }

    /** The marker may be back by the time that the operator reads this, so the statement adds it only if it is missing. */
    String putBack(CounterKey marker) {
        return insert() + "SELECT " + tagAndScope(marker) + ", DATE '" + marker.period() + "', 0 FROM " + table
                + whereScope(marker) + " HAVING COUNT(*) = 0; " + states.clearMark(marker.tag());
    }

    private String insert() {
        return "INSERT INTO " + table + " (tag, scope_key, period_start, last_number) ";
    }

    private String tagAndScope(CounterKey key) {
        return Sql.literal(dialect, key.storedAs()) + ", " + Sql.literal(dialect, key.scope());
    }

    private String whereScope(CounterKey key) {
        return " WHERE tag = " + Sql.literal(dialect, key.storedAs()) + " AND scope_key = "
                + Sql.literal(dialect, key.scope());
    }
}
