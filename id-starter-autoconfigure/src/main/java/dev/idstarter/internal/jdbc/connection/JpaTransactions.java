package dev.idstarter.internal.jdbc.connection;

import jakarta.persistence.EntityManager;
import jakarta.transaction.Synchronization;
import java.sql.Connection;
import java.util.List;
import org.hibernate.Session;
import org.hibernate.Transaction;
import org.springframework.orm.jpa.EntityManagerHolder;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.util.ClassUtils;

/** The JPA transactions of the calling thread. Its nested classes are loaded only if their libraries are there. */
final class JpaTransactions {

    private static final boolean JPA = isPresent("org.springframework.orm.jpa.EntityManagerHolder")
            && isPresent("jakarta.persistence.EntityManager");
    private static final boolean HIBERNATE = JPA && isPresent("org.hibernate.Session");

    private JpaTransactions() {}

    private static boolean isPresent(String name) {
        return ClassUtils.isPresent(name, JpaTransactions.class.getClassLoader());
    }

    static void markForRollback() {
        if (JPA) {
            AnyProvider.markForRollback();
        }
    }

    /** If Hibernate commits this connection, has it run the check between its last flush and that, and returns true. */
    static boolean runAfterFlush(Connection connection, Runnable check) {
        return HIBERNATE && AfterFlush.register(connection, check);
    }

    private static final class AnyProvider {
        static List<EntityManager> active() {
            return TransactionSynchronizationManager.getResourceMap().values().stream()
                    .filter(EntityManagerHolder.class::isInstance)
                    .map(holder -> ((EntityManagerHolder) holder).getEntityManager())
                    .filter(manager -> manager.getTransaction().isActive())
                    .toList();
        }

        static void markForRollback() {
            active().forEach(manager -> manager.getTransaction().setRollbackOnly());
        }
    }

    private record AfterFlush(Runnable check) implements Synchronization {
        static boolean register(Connection connection, Runnable check) {
            for (EntityManager manager : AnyProvider.active()) {
                if (manager.getTransaction() instanceof Transaction transaction
                        && manager.unwrap(Session.class).doReturningWork(connection::equals)) {
                    transaction.registerSynchronization(new AfterFlush(check));
                    return true;
                }
            }
            return false;
        }

        @Override
        public void beforeCompletion() {
            check.run();
        }

        @Override
        public void afterCompletion(int status) {}
    }
}
