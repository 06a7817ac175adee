package com.example.jpa;

import static org.assertj.core.api.Assertions.assertThat;

import dev.idstarter.IdGenerators;
import jakarta.persistence.EntityManager;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.data.jpa.repository.support.SimpleJpaRepository;
import org.springframework.transaction.support.TransactionTemplate;

/** Each transaction runs on the application's executor, which has virtual threads where the JDK does. */
@SpringBootTest
abstract class JpaTest {

    @Autowired
    EntityManager em;

    @Autowired
    TransactionTemplate transactions;

    @Autowired
    IdGenerators generators;

    @Autowired
    Executor applicationTaskExecutor;

    <T> CompletableFuture<T> begin(Supplier<T> work) {
        return CompletableFuture.supplyAsync(() -> transactions.execute(status -> work.get()), applicationTaskExecutor);
    }

    <T> T commit(Supplier<T> work) {
        try {
            return begin(work).join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }

    void run(Runnable work) {
        commit(() -> {
            work.run();
            return null;
        });
    }

    @SuppressWarnings("unchecked")
    <T> T save(T entity) {
        return new SimpleJpaRepository<>((Class<T>) entity.getClass(), em).save(entity);
    }

    /** Reads the entity's row in a new session. */
    @SuppressWarnings("unchecked")
    <T> T stored(T entity) {
        Object id = em.getEntityManagerFactory().getPersistenceUnitUtil().getIdentifier(entity);
        return commit(() -> (T) em.find(entity.getClass(), id));
    }

    void assertUses(int keys, int orderNumbers, Runnable work) {
        long key = generators.get("key").nextLong();
        long order = generators.get("order").nextLong();
        work.run();
        assertThat(generators.get("key").nextLong() - key - 1).as("keys used").isEqualTo(keys);
        assertThat(generators.get("order").nextLong() - order - 1)
                .as("order numbers used")
                .isEqualTo(orderNumbers);
    }
}
