package dev.idstarter.internal.jdbc.connection;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.Objects;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.datasource.ConnectionHolder;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** The transaction that the calling thread has open on one data source, under a JDBC or a JPA transaction manager. */
public final class CallersTransaction {

    /** Only a transaction manager is told whether a bound connection is in one of its kind's transactions. */
    private static final class JdbcView extends DataSourceTransactionManager {

        private static final long serialVersionUID = 1L;

        JdbcView(DataSource source) {
            super(source);
        }

        boolean isOpen() {
            return isExistingTransaction(doGetTransaction());
        }
    }

    /** A write to a series' rows, or the read that leads to one. */
    public interface Write<T> {
        T on(Dialect dialect, Connection connection) throws SQLException;
    }

    /** How long after a statement's own limit its connection is given up. */
    private static final int GRACE_SECONDS = 1;

    private final JdbcView jdbc;

    public CallersTransaction(DataSource source) {
        this.jdbc = new JdbcView(source);
    }

    /** Without a {@code TransactionAwareDataSourceProxy}, as transactions know it. */
    public DataSource source() {
        return Objects.requireNonNull(jdbc.getDataSource());
    }

    /**
     * The connection of an open transaction; null if there is none. One that Spring has only lent for the length of
     * another data source's transaction is marked as synchronized, and nobody commits it with the documents.
     */
    @Nullable
    public ConnectionHolder connection() {
        return TransactionSynchronizationManager.isActualTransactionActive()
                        && TransactionSynchronizationManager.isSynchronizationActive()
                        && TransactionSynchronizationManager.getResource(source()) instanceof ConnectionHolder holder
                        && !WatchedTransaction.hasEnded(holder)
                        && (!holder.isSynchronizedWithTransaction() || jdbc.isOpen())
                ? holder
                : null;
    }

    /**
     * Runs a write, and has the commit refused unless the write is still part of the transaction then.
     *
     * @param seconds the limit of the write's statements. A driver needs a second connection to cancel one, so the
     *     socket gets a limit too, for a server that has no connection left or does not answer
     */
    public <T> T write(ConnectionHolder holder, String tag, int seconds, Write<T> write) throws SQLException {
        WatchedTransaction known = WatchedTransaction.of(holder);
        WatchedTransaction watched = known != null ? known : WatchedTransaction.begin(holder, false);
        Connection connection = holder.getConnection();
        int usual = connection.getNetworkTimeout();
        int limit = (int) Math.min(Integer.MAX_VALUE, (seconds + (long) GRACE_SECONDS) * 1000);
        if ((usual > 0 && usual <= limit)
                || !Timeouts.mayDisconnect(watched.peer().url())) {
            return watched.write(tag, write);
        }
        connection.setNetworkTimeout(Runnable::run, limit);
        try {
            return watched.write(tag, write);
        } finally {
            if (!connection.isClosed()) {
                connection.setNetworkTimeout(Runnable::run, usual);
            }
        }
    }

    public boolean isReadOnly() {
        return TransactionSynchronizationManager.isCurrentTransactionReadOnly();
    }

    /** A JPA transaction manager does not look at the connection's mark. */
    public void markForRollback(ConnectionHolder holder) {
        holder.setRollbackOnly();
        if (!jdbc.isOpen()) {
            JpaTransactions.markForRollback();
        }
    }
}
