package dev.idstarter.internal.jdbc.connection;

import java.util.Objects;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.datasource.ConnectionHolder;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.orm.jpa.EntityManagerHolder;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.util.ClassUtils;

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

    /** Apart, since JPA may be missing. */
    private static final class Jpa {

        static void markForRollback() {
            for (Object resource :
                    TransactionSynchronizationManager.getResourceMap().values()) {
                if (resource instanceof EntityManagerHolder holder
                        && holder.getEntityManager().getTransaction().isActive()) {
                    holder.getEntityManager().getTransaction().setRollbackOnly();
                }
            }
        }
    }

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
                        && !CommitWatch.hasCommitted()
                        && TransactionSynchronizationManager.getResource(source()) instanceof ConnectionHolder holder
                        && (!holder.isSynchronizedWithTransaction() || jdbc.isOpen())
                ? holder
                : null;
    }

    public boolean isReadOnly() {
        return TransactionSynchronizationManager.isCurrentTransactionReadOnly();
    }

    /** A JPA transaction manager does not look at the connection's mark. */
    public void markForRollback(ConnectionHolder holder) {
        holder.setRollbackOnly();
        if (!jdbc.isOpen()
                && ClassUtils.isPresent(
                        "org.springframework.orm.jpa.EntityManagerHolder",
                        getClass().getClassLoader())) {
            Jpa.markForRollback();
        }
    }
}
