package dev.idstarter.internal.jdbc.connection;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.scope.ScopedObject;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.support.JdbcUtils;

/**
 * Connections from a data source that is not the starter's. Each works where the pool's first one found the tables,
 * whichever schema or catalog the application has left on it, and goes back as it came.
 */
final class SharedPool implements Connections {

    /** Where a connection looks for tables: by a search path on PostgreSQL, and elsewhere by catalog and schema. */
    private record Namespace(
            @Nullable String catalog,
            @Nullable String schema,
            @Nullable String searchPath) {}

    /** The namespace holds for this pool and URL. A refreshed data source has its own. */
    private record Home(Object pool, String url, Namespace namespace, Map<String, Integer> clusterSettings) {}

    private final DataSource source;
    private final Timeouts timeouts;
    private final Connector connector;
    private volatile @Nullable Home home;

    SharedPool(DataSource source, Timeouts timeouts) {
        this.source = source;
        this.timeouts = timeouts;
        this.connector = new Connector(timeouts);
    }

    @Override
    public Session borrow() throws SQLException {
        return connector.open(this::lend, late -> late.release(false));
    }

    private Loan lend() throws SQLException {
        Object pool = source instanceof ScopedObject scoped ? scoped.getTargetObject() : source;
        Connection connection = source.getConnection();
        try {
            return new Loan(connection, pool);
        } catch (SQLException | RuntimeException e) {
            JdbcUtils.closeConnection(connection);
            throw e;
        }
    }

    @Override
    public void closeIdle() {}

    @Override
    public void close() {}

    private final class Loan extends Session {
        private final int networkTimeout;
        private final boolean autoCommit;
        private final boolean readOnly;
        private final int isolation;
        private final Map<String, ?> variables;
        private final Namespace found;
        private final Namespace wanted;

        Loan(Connection connection, Object pool) throws SQLException {
            super(connection, SharedPool.this.timeouts);
            networkTimeout = connection.getNetworkTimeout();
            limitNetworkWaits();
            autoCommit = connection.getAutoCommit();
            isolation = connection.getTransactionIsolation();
            found = namespace();
            Home known = homeIn(pool);
            if (!autoCommit) {
                // That query or the pool's own has begun a transaction, in which the settings below can't change.
                connection.rollback();
            }
            wanted = known.namespace();
            readOnly = connection.isReadOnly();
            configure(false, false, Connection.TRANSACTION_READ_COMMITTED);
            Map<String, Integer> limits = new TreeMap<>(sessionLimits());
            limits.putAll(known.clusterSettings());
            variables = limits.isEmpty() ? Map.of() : valuesOf(limits.keySet());
            set(limits);
        }

        private Namespace namespace() throws SQLException {
            return dialect == Dialect.POSTGRESQL
                    ? new Namespace(
                            null, null, jdbc.queryForObject("SELECT current_setting('search_path')", String.class))
                    : new Namespace(connection.getCatalog(), connection.getSchema(), null);
        }

        private Home homeIn(Object pool) {
            Home known = home;
            if (known == null || !known.pool().equals(pool) || !known.url().equals(url)) {
                known = new Home(pool, url, found, dialect.clusterSettings(jdbc));
                home = known;
            }
            return known;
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
            if (dialect.isolatesSession(isolation)) {
                connection.setTransactionIsolation(level);
            }
            if (autoCommit) {
                connection.setAutoCommit(commitsItself);
            }
        }

        /** Always a transaction, which is what a search path can be confined to. */
        @Override
        boolean begin(boolean oneStatement) throws SQLException {
            dialect.beginTransaction(jdbc, timeouts, isolation);
            if (!Objects.equals(found.searchPath(), wanted.searchPath())) {
                jdbc.queryForObject("SELECT set_config('search_path', ?, true)", String.class, wanted.searchPath());
            }
            move(found, wanted);
            return true;
        }

        private void move(Namespace from, Namespace to) throws SQLException {
            if (to.catalog() != null && !to.catalog().equals(from.catalog())) {
                connection.setCatalog(to.catalog());
            }
            if (to.schema() != null && !to.schema().equals(from.schema())) {
                connection.setSchema(to.schema());
            }
        }

        @Override
        void release(boolean committed) {
            try {
                if (!committed) {
                    connection.rollback();
                }
                move(wanted, found);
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
