package dev.idstarter.internal.jdbc.connection;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;

/**
 * Tells whether a connection is still in the transaction that it was in before. A deadlock or a failed statement can end
 * that on the server, a driver can replay it with other results, and COMMIT reports success all the same. Reading the
 * counter again would not tell, since another transaction may have brought it to the same value.
 */
final class TransactionMark {

    /** MySQL shows a transaction's ID only to administrators, but forgets its savepoints when it ends. */
    private static final String SAVEPOINT = "SAVEPOINT id_starter";

    private static final int NO_SUCH_SAVEPOINT = 1305;

    private final Connection connection;
    private final Dialect dialect;
    private final String url;
    private @Nullable String identity;

    /** Marks the transaction that is open, before its write. */
    TransactionMark(Connection connection, Peer peer) throws SQLException {
        this.connection = connection;
        this.dialect = peer.dialect();
        this.url = peer.url();
        this.identity = readIdentity();
        if (dialect == Dialect.MYSQL) {
            execute(SAVEPOINT);
        }
    }

    /** H2 names a transaction only once it has written. */
    void afterWrite() throws SQLException {
        if (dialect == Dialect.H2 && identity == null) {
            identity = readIdentity();
        }
    }

    /** Can be asked once. Throws if PostgreSQL has aborted the transaction, or the connection is lost. */
    boolean holds() throws SQLException {
        try {
            if (dialect == Dialect.MYSQL) {
                execute("RELEASE " + SAVEPOINT);
            }
        } catch (SQLException e) {
            if (e.getErrorCode() == NO_SUCH_SAVEPOINT) {
                return false;
            }
            throw e;
        }
        return identity == null || identity.equals(readIdentity());
    }

    private @Nullable String readIdentity() throws SQLException {
        return switch (dialect) {
            case MYSQL -> replayingSession(connection, url);
            // The counter's write asks for the full commit, as all the starter's writes do.
            case POSTGRESQL -> select(connection, "SELECT txid_current(), " + Dialect.FULL_COMMIT);
            case H2 -> select(connection, "SELECT TRANSACTION_ID()");
        };
    }

    /**
     * The server's session, if the driver would replay a transaction on another one without saying so; otherwise null.
     * MariaDB's driver lists its options in the URL that it reports, wherever they were set.
     */
    static @Nullable String replayingSession(Connection connection, String url) throws SQLException {
        return url.contains("transactionReplay=true")
                ? select(connection, "SELECT CONCAT_WS(':', @@hostname, @@port, CONNECTION_ID())")
                : null;
    }

    private static @Nullable String select(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery(sql)) {
            return row.next() ? row.getString(1) : null;
        }
    }

    /** Connector/J would ask the server whether it is read-only before a plain {@code execute}. */
    private void execute(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.executeUpdate(sql);
        }
    }
}
