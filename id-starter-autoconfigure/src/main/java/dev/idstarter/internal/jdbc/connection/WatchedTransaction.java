package dev.idstarter.internal.jdbc.connection;

import static dev.idstarter.internal.Text.quote;

import dev.idstarter.IdGenerationException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;
import org.springframework.core.Ordered;
import org.springframework.jdbc.datasource.ConnectionHolder;
import org.springframework.transaction.CannotCreateTransactionException;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * One of the application's transactions, from a gapless counter's point of view. Only its own thread comes here.
 *
 * <p>Invariant: a transaction that has written a counter commits only if the server's transaction is still the one that
 * had the first such write. Otherwise the counter has been given back, and its number would be issued again. Once the
 * transaction has ended, no counter is written on its connection, since nobody would commit that.
 */
final class WatchedTransaction implements TransactionSynchronization {

    /**
     * Spring keeps a connection bound while it calls the listeners of an ended transaction, and a {@code @Transactional}
     * method that they call joins it. It has cleared the synchronizations by then, and calls nothing after them.
     */
    private static final ThreadLocal<Set<ConnectionHolder>> ENDED =
            ThreadLocal.withInitial(() -> Collections.newSetFromMap(new WeakHashMap<>(2)));

    private final ConnectionHolder holder;

    /** Whether {@link CommitWatch} reports its begin and its commit, which takes a transaction manager that is a bean. */
    private final boolean reported;

    private final Set<Object> savepointsAfterWrite = Collections.newSetFromMap(new IdentityHashMap<>(2));
    private @Nullable Peer peer;
    private @Nullable TransactionMark mark;
    private boolean markPrecedesSavepoints;
    private boolean checkedAfterFlush;

    /** The tag of the first write that has not been rolled back. */
    private @Nullable String tag;

    private WatchedTransaction(ConnectionHolder holder, boolean reported) {
        this.holder = holder;
        this.reported = reported;
    }

    static WatchedTransaction begin(ConnectionHolder holder, boolean reported) {
        WatchedTransaction transaction = new WatchedTransaction(holder, reported);
        ENDED.get().remove(holder);
        TransactionSynchronizationManager.registerSynchronization(transaction);
        TransactionSynchronizationManager.unbindResourceIfPossible(holder);
        TransactionSynchronizationManager.bindResource(holder, transaction);
        return transaction;
    }

    static @Nullable WatchedTransaction of(ConnectionHolder holder) {
        return (WatchedTransaction) TransactionSynchronizationManager.getResource(holder);
    }

    static boolean hasEnded(ConnectionHolder holder) {
        return ENDED.get().contains(holder);
    }

    Peer peer() throws SQLException {
        if (peer == null) {
            peer = Peer.of(holder.getConnection());
        }
        return peer;
    }

    <T> T write(String writer, CallersTransaction.Write<T> write) throws SQLException {
        Connection connection = holder.getConnection();
        if (mark == null) {
            mark = new TransactionMark(connection, peer());
        }
        if (tag == null) {
            tag = writer;
            checkedAfterFlush = checkedAfterFlush || JpaTransactions.runAfterFlush(connection, this::requireIntact);
        }
        T result = write.on(peer().dialect(), connection);
        mark.afterWrite();
        return result;
    }

    /**
     * Releasing a savepoint also releases the later ones, so MySQL's mark must come before the application's first.
     * Nothing has happened since that was set, and setting it again moves it behind the mark.
     */
    @Override
    public void savepoint(Object savepoint) {
        try {
            if (tag != null) {
                savepointsAfterWrite.add(savepoint);
            } else if (reported
                    && mark == null
                    && savepoint instanceof Savepoint named
                    && Dialect.isMySql(holder.getConnection())) {
                mark = new TransactionMark(holder.getConnection(), peer());
                markPrecedesSavepoints = true;
                holder.getConnection().setSavepoint(named.getSavepointName());
            }
        } catch (SQLException e) {
            throw new CannotCreateTransactionException("Could not create JDBC savepoint", e);
        }
    }

    /**
     * Spring calls this before the rollback, which fails if a deadlock has ended the transaction. A driver that replays the
     * transaction would then repeat the write, so a mark that outlasts the savepoint is still checked.
     */
    @Override
    public void savepointRollback(Object savepoint) {
        if (!savepointsAfterWrite.contains(savepoint) && !markPrecedesSavepoints) {
            tag = null;
            mark = null;
        }
    }

    @Override
    public void beforeCommit(boolean readOnly) {
        if (!reported) {
            beforeDatabaseCommit();
        }
    }

    /** Hibernate flushes even later, and then makes the check itself. */
    void beforeDatabaseCommit() {
        if (!checkedAfterFlush) {
            requireIntact();
        }
    }

    private void requireIntact() {
        if (tag == null || mark == null) {
            return;
        }
        SQLException cause = null;
        try {
            if (mark.holds()) {
                return;
            }
        } catch (SQLException e) {
            cause = e;
        }
        throw new IdGenerationException(
                "The commit is refused, because the database has ended the transaction in which tag " + quote(tag)
                        + " moved its counter, so the number could be issued again. That follows a deadlock or an SQL"
                        + " error that was caught, a lost connection, or DDL. Let such an error end the transaction,"
                        + " and run the whole transaction again.",
                cause);
    }

    @Override
    public void afterCommit() {
        // One that was not reported may have been registered with the transaction of another data source.
        if (reported) {
            ENDED.get().add(holder);
        }
    }

    @Override
    public void afterCompletion(int status) {
        afterCommit();
        TransactionSynchronizationManager.unbindResourceIfPossible(holder);
    }

    /** It notes the end before any other callback runs, or else makes its check after theirs. */
    @Override
    public int getOrder() {
        return reported ? Ordered.HIGHEST_PRECEDENCE : Ordered.LOWEST_PRECEDENCE;
    }
}
