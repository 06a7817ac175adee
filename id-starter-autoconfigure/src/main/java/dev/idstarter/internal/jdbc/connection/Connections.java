package dev.idstarter.internal.jdbc.connection;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;
import org.springframework.jdbc.support.JdbcUtils;

/** Where store threads get connections. */
public interface Connections extends AutoCloseable {

    /** A connection that is writable, and whose transactions are READ COMMITTED. */
    abstract class Session {
        static final Log LOG = LogFactory.getLog(Connections.class);

        final Connection connection;
        public final Dialect dialect;
        public final JdbcTemplate jdbc;
        final Timeouts timeouts;
        final String url;

        Session(Connection connection, Timeouts timeouts) throws SQLException {
            this.timeouts = timeouts;
            Peer peer = Peer.of(connection);
            this.url = peer.url();
            this.connection = connection;
            this.dialect = peer.dialect();
            this.jdbc = new JdbcTemplate(new SingleConnectionDataSource(connection, false));
        }

        /**
         * Gets ready for work.
         *
         * @param oneStatement whether the work is a single statement, which may commit itself
         * @return whether a transaction is open, which the caller must commit
         */
        abstract boolean begin(boolean oneStatement) throws SQLException;

        /** Ends the use of the session, and with it any transaction that was not committed. */
        abstract void release(boolean committed);

        /**
         * Returns only if the server has acknowledged a durable commit of the very statements that were answered.
         *
         * @param began the {@link TransactionMark#replayingSession} from before the first of them
         */
        final void commit(@Nullable String began) throws SQLException {
            if (began != null && !began.equals(TransactionMark.replayingSession(connection, url))) {
                throw new SQLException(
                        "The driver lost its connection and replayed the transaction, perhaps with other results.",
                        Dialect.OUTCOME_UNKNOWN);
            }
            connection.clearWarnings();
            connection.commit();
            dialect.requireDurable(connection::getWarnings);
        }

        final void limitNetworkWaits() throws SQLException {
            if (Timeouts.mayDisconnect(url)) {
                connection.setNetworkTimeout(Runnable::run, timeouts.networkMillis());
            }
        }

        final Map<String, Integer> sessionLimits() throws SQLException {
            return dialect.sessionLimits(connection, timeouts, Timeouts.mayDisconnect(url));
        }

        final void set(Map<String, ?> variables) {
            if (!variables.isEmpty()) {
                jdbc.execute(variables.entrySet().stream()
                        .map(variable -> variable.getKey() + " = " + variable.getValue())
                        .collect(Collectors.joining(", ", "SET SESSION ", "")));
            }
        }

        /** Closes without waiting for a server that may be frozen. The server rolls back. */
        final void abort() {
            try {
                connection.abort(Runnable::run);
            } catch (SQLException e) {
                LOG.debug("Could not abort a connection", e);
            } finally {
                JdbcUtils.closeConnection(connection);
            }
        }
    }

    Session borrow() throws SQLException;

    void closeIdle();

    @Override
    void close();
}
