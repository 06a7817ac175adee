package dev.idstarter.internal.jdbc.connection;

import dev.idstarter.internal.jdbc.connection.Connections.Session;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.support.JdbcUtils;

/**
 * The starter's own connections, so that a reservation never waits for one that a waiting caller holds. There is one per
 * busy store thread, and it is used only while the pool that it was modelled on is the application's.
 *
 * <p>It is not a second Hikari pool, because that would reconnect on one background thread with pauses of up to 5 s, and
 * would set the whole JVM's login timeout. Here a connection is opened as soon as a thread needs one.
 */
final class PrivatePool implements Connections {

    private static final int GOODBYE_MILLIS = 100;

    private final Timeouts timeouts;
    private final Connector connector;
    private final Deque<Own> idle = new ArrayDeque<>();
    private volatile HikariConnections model;
    private boolean closed;

    /** As the latest transaction found the server. After a failure it may be another server, or be set otherwise. */
    private volatile boolean loneStatementsAreSafe;

    /** Never used: H2 drops a database in memory with its last connection, and the application may have none. */
    private @Nullable Own anchor;

    PrivatePool(HikariConnections model, Timeouts timeouts) {
        this.model = model;
        this.timeouts = timeouts;
        this.connector = new Connector(timeouts);
    }

    @Override
    public Session borrow() throws SQLException {
        HikariConnections current = model.current();
        model = current;
        long now = System.nanoTime();
        evict(session -> session.isStale(now) || !session.origin.hasPoolOf(current))
                .forEach(Own::retire);
        synchronized (this) {
            Own last = idle.peek();
            if (last != null && last.origin.hasPoolOf(current)) {
                return idle.pop();
            }
        }
        return current.limitsConnects() ? open(current) : connector.open(() -> openAnchored(current), this::adopt);
    }

    private Own openAnchored(HikariConnections origin) throws SQLException {
        Own session = open(origin);
        if (session.url.startsWith("jdbc:h2:mem:") && !isAnchored(origin)) {
            Own former = anchor(session);
            if (former != null) {
                former.retire();
            }
            return open(origin);
        }
        return session;
    }

    private Own open(HikariConnections origin) throws SQLException {
        Connection connection = origin.connect();
        try {
            return new Own(connection, origin);
        } catch (SQLException | RuntimeException e) {
            JdbcUtils.closeConnection(connection);
            throw e;
        }
    }

    private synchronized boolean isAnchored(HikariConnections origin) {
        return anchor != null && anchor.origin.hasPoolOf(origin);
    }

    /** Returns the session that is no longer needed. */
    private synchronized @Nullable Own anchor(Own session) {
        if (closed) {
            return session;
        }
        Own former = anchor;
        anchor = session;
        return former;
    }

    /** Where every connect is slow, as when a URL's first host is gone, a late session is the only kind there is. */
    private void adopt(Own late) {
        boolean kept;
        synchronized (this) {
            kept = idle.isEmpty() && keep(late);
        }
        if (!kept) {
            late.retire();
        }
    }

    private synchronized List<Own> evict(Predicate<Own> unwanted) {
        List<Own> evicted = new ArrayList<>(0);
        idle.removeIf(session -> unwanted.test(session) && evicted.add(session));
        return evicted;
    }

    private synchronized boolean keep(Own session) {
        session.lastUsed = System.nanoTime();
        return !closed && idle.offerFirst(session);
    }

    @Override
    public void closeIdle() {
        evict(session -> true).forEach(Own::retire);
    }

    @Override
    public void close() {
        synchronized (this) {
            closed = true;
            if (anchor != null) {
                idle.add(anchor);
                anchor = null;
            }
        }
        closeIdle();
    }

    private final class Own extends Session {
        private final HikariConnections origin;
        private final long opened = System.nanoTime();
        private final int isolation;

        private boolean autoCommit = true;
        private long lastUsed;

        Own(Connection connection, HikariConnections origin) throws SQLException {
            super(connection, PrivatePool.this.timeouts);
            this.origin = origin;
            limitNetworkWaits();
            connection.setAutoCommit(true);
            origin.prepare(connection);
            set(sessionLimits());
            set(dialect.clusterSettings(jdbc));
            isolation = connection.getTransactionIsolation();
            if (dialect.isolatesSession(isolation)) {
                connection.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
            }
        }

        @Override
        boolean begin(boolean oneStatement) throws SQLException {
            boolean alone = oneStatement && loneStatementsAreSafe;
            if (autoCommit != alone) {
                connection.setAutoCommit(alone);
                autoCommit = alone;
            }
            jdbc.setQueryTimeout(alone ? dialect.queryTimeout(timeouts) : -1);
            if (!alone) {
                loneStatementsAreSafe = dialect.beginTransaction(jdbc, timeouts, isolation);
            }
            return !alone;
        }

        boolean isStale(long now) {
            return now - lastUsed > TimeUnit.SECONDS.toNanos(timeouts.idleSeconds())
                    || origin.hasOutlived(now - opened);
        }

        @Override
        void release(boolean committed) {
            if (!committed) {
                loneStatementsAreSafe = false;
                // What broke this connection has most likely broken the idle ones too.
                abort();
                evict(session -> true).forEach(Own::abort);
            } else if (!keep(this)) {
                retire();
            }
        }

        /** Says goodbye, so that the server logs no aborted connection, but hardly waits for one that may be dead. */
        void retire() {
            try {
                connection.setNetworkTimeout(Runnable::run, GOODBYE_MILLIS);
            } catch (SQLException e) {
                LOG.debug("Could not shorten the timeout of a broken connection", e);
            } finally {
                JdbcUtils.closeConnection(connection);
            }
        }
    }
}
