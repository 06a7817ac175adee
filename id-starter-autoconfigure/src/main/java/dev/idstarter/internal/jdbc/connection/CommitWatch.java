package dev.idstarter.internal.jdbc.connection;

import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.core.Ordered;
import org.springframework.transaction.TransactionExecution;
import org.springframework.transaction.TransactionExecutionListener;
import org.springframework.transaction.support.AbstractPlatformTransactionManager;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * Tells whether the thread's transaction has committed already. During {@code afterCommit} callbacks it still looks open,
 * but a gapless number taken then would never be committed, and would be issued again.
 */
public final class CommitWatch implements BeanPostProcessor {

    private static final class Commit implements TransactionSynchronization {

        boolean done;

        @Override
        public void afterCommit() {
            done = true;
        }

        @Override
        public int getOrder() {
            return Ordered.HIGHEST_PRECEDENCE;
        }
    }

    static boolean hasCommitted() {
        for (TransactionSynchronization each : TransactionSynchronizationManager.getSynchronizations()) {
            if (each instanceof Commit commit && commit.done) {
                return true;
            }
        }
        return false;
    }

    @Override
    public Object postProcessBeforeInitialization(Object bean, String name) {
        if (bean instanceof AbstractPlatformTransactionManager manager) {
            manager.addListener(new Listener());
        }
        return bean;
    }

    private static final class Listener implements TransactionExecutionListener {

        @Override
        public void beforeCommit(TransactionExecution transaction) {
            if (transaction.isNewTransaction() && TransactionSynchronizationManager.isSynchronizationActive()) {
                TransactionSynchronizationManager.registerSynchronization(new Commit());
            }
        }
    }
}
