package dev.idstarter.internal.jdbc.counters;

import dev.idstarter.internal.jdbc.connection.Dialect;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/** On H2 only the session's own limit ends a wait for a lock. The servers take a limit for each statement. */
final class LockTimeout {

    interface Statements<T> {
        T run() throws SQLException;
    }

    private LockTimeout() {}

    /** With 0 seconds, the session keeps its limit. */
    static <T> T within(Dialect dialect, Connection connection, int seconds, Statements<T> statements)
            throws SQLException {
        if (dialect != Dialect.H2 || seconds == 0) {
            return statements.run();
        }
        try (Statement session = connection.createStatement()) {
            long usual;
            try (ResultSet limit = session.executeQuery("SELECT LOCK_TIMEOUT()")) {
                limit.next();
                usual = limit.getLong(1);
            }
            session.execute("SET LOCK_TIMEOUT " + seconds * 1000L);
            try {
                return statements.run();
            } finally {
                session.execute("SET LOCK_TIMEOUT " + usual);
            }
        }
    }
}
