package dev.idstarter.internal.jdbc;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.springframework.jdbc.support.JdbcUtils;

/**
 * The starter's own connections, so that a reservation never waits for one that a waiting caller holds. There is at most
 * one per store thread.
 *
 * <p>It is not a second Hikari pool, because that would reconnect on one background thread with pauses of up to 5 s, and
 * would set the whole JVM's login timeout. Here the thread that needs a connection opens it.
 */
final class PrivatePool implements Connections {

    private static final int GOODBYE_MILLIS = 100;

    private final HikariModel model;
    private final Patience patience;
    private final Deque<Own> idle = new ArrayDeque<>();
    private boolean closed;

    PrivatePool(HikariModel model, Patience patience) {
        this.model = model;
        this.patience = patience;
    }

    @Override
    public Session borrow() throws SQLException {
        long now = System.nanoTime();
        evict(session -> session.isStale(now)).forEach(Own::retire);
        synchronized (this) {
            if (!idle.isEmpty()) {
                return idle.pop();
            }
        }
        Connection connection = model.connect();
        try {
            return new Own(connection);
        } catch (SQLException | RuntimeException e) {
            JdbcUtils.closeConnection(connection);
            throw e;
        }
    }

    private synchronized List<Own> evict(Predicate<Own> unwanted) {
        List<Own> evicted = new ArrayList<>(0);
        idle.removeIf(session -> unwanted.test(session) && evicted.add(session));
        return evicted;
    }

    private synchronized boolean keep(Own session) {
        return !closed && idle.offerFirst(session);
    }

    @Override
    public void close() {
        synchronized (this) {
            closed = true;
        }
        evict(session -> true).forEach(Own::retire);
    }

    private final class Own extends Session {
        private final long opened = System.nanoTime();
        private long lastUsed;

        Own(Connection connection) throws SQLException {
            super(connection);
            connection.setNetworkTimeout(Runnable::run, patience.networkMillis());
            connection.setAutoCommit(true);
            model.prepare(connection);
            set(dialect.sessionLimits(connection, patience));
            if (connection.getTransactionIsolation() != Connection.TRANSACTION_READ_COMMITTED) {
                connection.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
            }
            connection.setAutoCommit(false);
        }

        boolean isStale(long now) {
            return now - lastUsed > TimeUnit.SECONDS.toNanos(patience.idleSeconds()) || model.hasOutlived(now - opened);
        }

        @Override
        void release(boolean committed) {
            lastUsed = System.nanoTime();
            if (!committed) {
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
