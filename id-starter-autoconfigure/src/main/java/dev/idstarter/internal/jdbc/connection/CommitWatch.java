package dev.idstarter.internal.jdbc.connection;

import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.jdbc.datasource.ConnectionHolder;
import org.springframework.jdbc.datasource.JdbcTransactionObjectSupport;
import org.springframework.transaction.TransactionExecution;
import org.springframework.transaction.TransactionExecutionListener;
import org.springframework.transaction.support.AbstractPlatformTransactionManager;
import org.springframework.transaction.support.DefaultTransactionStatus;

/** Has the application's transaction managers report each begin and commit to a {@link WatchedTransaction}. */
public final class CommitWatch implements BeanPostProcessor {

    private final BooleanSupplier hasGaplessTags;

    public CommitWatch(BooleanSupplier hasGaplessTags) {
        this.hasGaplessTags = hasGaplessTags;
    }

    @Override
    public Object postProcessBeforeInitialization(Object bean, String name) {
        if (bean instanceof AbstractPlatformTransactionManager manager && hasGaplessTags.getAsBoolean()) {
            manager.addListener(new Listener());
        }
        return bean;
    }

    private static final class Listener implements TransactionExecutionListener {
        @Override
        public void afterBegin(TransactionExecution transaction, @Nullable Throwable failure) {
            ConnectionHolder holder = failure == null ? connectionOwnedBy(transaction) : null;
            if (holder != null) {
                WatchedTransaction.begin(holder, true);
            }
        }

        /** Comes after the callbacks of all synchronizations, which may still run statements. */
        @Override
        public void beforeCommit(TransactionExecution transaction) {
            ConnectionHolder holder = connectionOwnedBy(transaction);
            WatchedTransaction watched = holder == null ? null : WatchedTransaction.of(holder);
            if (watched != null) {
                watched.beforeDatabaseCommit();
            }
        }

        private static @Nullable ConnectionHolder connectionOwnedBy(TransactionExecution transaction) {
            return transaction instanceof DefaultTransactionStatus status
                            && status.isNewTransaction()
                            && status.isNewSynchronization()
                            && status.getTransaction() instanceof JdbcTransactionObjectSupport jdbc
                            && jdbc.hasConnectionHolder()
                    ? jdbc.getConnectionHolder()
                    : null;
        }
    }
}
