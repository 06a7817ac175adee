package dev.idstarter.internal.jdbc;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import javax.sql.DataSource;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.support.JdbcUtils;

/** Connections from a data source that is not the starter's. Each goes back as it came. */
record SharedPool(DataSource source, Patience patience) implements Connections {

    @Override
    public Session borrow() throws SQLException {
        Connection connection = source.getConnection();
        try {
            return new Loan(connection, patience);
        } catch (SQLException | RuntimeException e) {
            JdbcUtils.closeConnection(connection);
            throw e;
        }
    }

    @Override
    public void close() {}

    private static final class Loan extends Session {
        private final int networkTimeout;
        private final boolean autoCommit;
        private final boolean readOnly;
        private final int isolation;
        private final Map<String, ?> variables;

        Loan(Connection connection, Patience patience) throws SQLException {
            super(connection);
            networkTimeout = connection.getNetworkTimeout();
            connection.setNetworkTimeout(Runnable::run, patience.networkMillis());
            autoCommit = connection.getAutoCommit();
            if (!autoCommit) {
                // A pool's own test query may have begun a transaction, in which the settings below can't change.
                connection.rollback();
            }
            readOnly = connection.isReadOnly();
            isolation = connection.getTransactionIsolation();
            configure(false, false, Connection.TRANSACTION_READ_COMMITTED);
            Map<String, Integer> limits = dialect.sessionLimits(connection, patience);
            variables = limits.isEmpty() ? Map.of() : valuesOf(limits.keySet());
            set(limits);
        }

        private Map<String, ?> valuesOf(Set<String> names) {
            return jdbc.queryForMap(names.stream()
                    .map(name -> "@@" + name + " AS " + name)
                    .collect(Collectors.joining(", ", "SELECT ", "")));
        }

        private void configure(boolean commitsItself, boolean onlyReads, int level) throws SQLException {
            if (readOnly) {
                connection.setReadOnly(onlyReads);
            }
            if (isolation != Connection.TRANSACTION_READ_COMMITTED) {
                connection.setTransactionIsolation(level);
            }
            if (autoCommit) {
                connection.setAutoCommit(commitsItself);
            }
        }

        @Override
        void release(boolean committed) {
            try {
                if (!committed) {
                    connection.rollback();
                }
                set(variables);
                configure(autoCommit, readOnly, isolation);
                connection.setNetworkTimeout(Runnable::run, networkTimeout);
                JdbcUtils.closeConnection(connection);
            } catch (SQLException | DataAccessException e) {
                LOG.debug("Could not reset a connection, so the application must not get it", e);
                abort();
            }
        }
    }
}
