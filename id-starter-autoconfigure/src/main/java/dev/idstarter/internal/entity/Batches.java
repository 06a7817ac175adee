package dev.idstarter.internal.entity;

import dev.idstarter.IdGenerator;
import dev.idstarter.internal.engine.tag.BulkIds;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * Lets many rows share the commits of a tag that makes one for each ID. The batches last as long as the thread's
 * transaction. An instance stands for one call whose rows are known at once, which needs no transaction. One thread uses it.
 */
public final class Batches {

    public interface Call<T, X extends Throwable> {
        T run() throws X;
    }

    private final Map<String, Integer> dueByTag = new HashMap<>();
    private final Held withoutTransaction = new Held();

    /** For a call that will fill these members, each listed once for every row. */
    public Batches(List<SequenceMember> unset) {
        unset.forEach(member -> dueByTag.merge(member.tag(), 1, Integer::sum));
    }

    /** Runs the call, or a part of it, on this thread. */
    public <T, X extends Throwable> T during(Call<T, X> call) throws X {
        Object outer = TransactionSynchronizationManager.unbindResourceIfPossible(Batches.class);
        TransactionSynchronizationManager.bindResource(Batches.class, this);
        try {
            return call.run();
        } finally {
            TransactionSynchronizationManager.unbindResource(Batches.class);
            if (outer != null) {
                TransactionSynchronizationManager.bindResource(Batches.class, outer);
            }
        }
    }

    /** Where the thread's next row takes one ID of this generator from. */
    static IdGenerator forNextRow(IdGenerator generator) {
        if (!(generator instanceof BulkIds.Source source)) {
            return generator;
        }
        Batches call = (Batches) TransactionSynchronizationManager.getResource(Batches.class);
        Held held = Held.ofTransaction();
        if (held == null) {
            if (call == null) {
                return generator;
            }
            held = call.withoutTransaction;
        }
        BulkIds bulk = held.bySource.computeIfAbsent(source, BulkIds.Source::forBulk);
        bulk.expect(call == null ? 1 : call.dueByTag.merge(generator.tag(), -1, Integer::sum) + 1);
        return bulk;
    }

    private static final class Held implements TransactionSynchronization {
        final IdentityHashMap<BulkIds.Source, BulkIds> bySource = new IdentityHashMap<>(2);

        /** Null if the thread has no transaction. */
        static @Nullable Held ofTransaction() {
            Held held = (Held) TransactionSynchronizationManager.getResource(Held.class);
            if (held == null && TransactionSynchronizationManager.isSynchronizationActive()) {
                held = new Held();
                TransactionSynchronizationManager.registerSynchronization(held);
                held.resume();
            }
            return held;
        }

        @Override
        public void suspend() {
            TransactionSynchronizationManager.unbindResourceIfPossible(Held.class);
        }

        @Override
        public void resume() {
            TransactionSynchronizationManager.bindResource(Held.class, this);
        }

        @Override
        public void afterCompletion(int status) {
            suspend();
        }
    }
}
