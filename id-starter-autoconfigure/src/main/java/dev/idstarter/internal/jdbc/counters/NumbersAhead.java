package dev.idstarter.internal.jdbc.counters;

import dev.idstarter.internal.engine.record.CounterKey;
import dev.idstarter.internal.strategy.series.SeriesStore;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.core.Ordered;
import org.springframework.jdbc.datasource.ConnectionHolder;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * The gapless counters that one transaction has moved ahead of its numbers. A write for each number costs a round trip, and
 * on PostgreSQL a row version that each later write of the transaction has to step over.
 *
 * <p>Invariant: only the transaction's thread comes here, and it has the lock of each counter that is listed. A counter is
 * never below a number that was issued, so a fault here could leave a gap, but no repeat. The surplus is given back before
 * the commit, and as soon as a numbered row is written, since the application may then set a savepoint or change its schema
 * without Spring's knowledge.
 */
final class NumbersAhead implements TransactionSynchronization {

    /** Moving ahead and back takes two writes, which only pays for a counter that has had some already. */
    private static final int EXACT_WRITES = 4;

    private static final int SURPLUS = 10_000;

    private record Counter(int writes, long issued, long stored) {}

    /** A transaction that suspends another has a connection of its own. */
    private record ResourceKey(TransactionRows rows, ConnectionHolder holder) {}

    private final ResourceKey resource;
    private final Map<CounterKey, Counter> counters = new HashMap<>();
    private final IdentityHashMap<Object, Map<CounterKey, Counter>> savepoints = new IdentityHashMap<>(2);
    private boolean allowed;

    private NumbersAhead(ResourceKey resource) {
        this.resource = resource;
    }

    /** Null unless the transaction has been allowed to count ahead. */
    static @Nullable NumbersAhead of(TransactionRows rows, @Nullable ConnectionHolder holder) {
        return holder == null
                ? null
                : (NumbersAhead) TransactionSynchronizationManager.getResource(new ResourceKey(rows, holder));
    }

    static void allow(TransactionRows rows, ConnectionHolder holder) {
        NumbersAhead ahead = of(rows, holder);
        if (ahead == null) {
            ahead = new NumbersAhead(new ResourceKey(rows, holder));
            TransactionSynchronizationManager.registerSynchronization(ahead);
            TransactionSynchronizationManager.bindResource(ahead.resource, ahead);
        }
        ahead.allowed = true;
    }

    /** As {@link SeriesStore.CallersRows#add}. */
    long add(CounterKey key, int count, long unused, long highest) {
        Counter known = counters.get(key);
        // The scope may have chosen a narrower format since the surplus was taken.
        if (known != null && Math.min(known.stored(), highest) - known.issued() >= count) {
            counters.put(key, new Counter(known.writes(), known.issued() + count, known.stored()));
            return known.issued() + count;
        }
        giveBack(key);
        int surplus = allowed && known != null && known.writes() >= EXACT_WRITES
                ? (int) Math.max(0, Math.min(SURPLUS, highest - known.issued() - count))
                : 0;
        long stored = resource.rows().addExactly(key, count + surplus, unused, highest);
        if (stored != SeriesStore.NONE && allowed) {
            counters.put(key, new Counter(known == null ? 1 : known.writes() + 1, stored - surplus, stored));
        }
        return stored == SeriesStore.NONE ? stored : stored - surplus;
    }

    /** How far the counter's row is ahead of the last number. */
    long surplus(CounterKey key) {
        Counter known = counters.get(key);
        return known == null ? 0 : known.stored() - known.issued();
    }

    /** Leaves the counter's row at the last number that was issued. */
    void giveBack(CounterKey key) {
        Counter known = counters.remove(key);
        if (known != null && known.stored() > known.issued()) {
            resource.rows().lower(key, known.stored(), known.issued());
        }
    }

    /** Gives every surplus back, and takes no further one. */
    void end() {
        allowed = false;
        List.copyOf(counters.keySet()).forEach(this::giveBack);
    }

    @Override
    public void savepoint(Object savepoint) {
        counters.values().removeIf(counter -> counter.stored() == counter.issued());
        savepoints.put(savepoint, Map.copyOf(counters));
    }

    /** The rows go back to where they stood at the savepoint, which may be ahead. One that is not known predates all that. */
    @Override
    public void savepointRollback(Object savepoint) {
        allowed = false;
        counters.clear();
        counters.putAll(savepoints.getOrDefault(savepoint, Map.of()));
    }

    @Override
    public void beforeCommit(boolean readOnly) {
        end();
    }

    @Override
    public void afterCompletion(int status) {
        TransactionSynchronizationManager.unbindResourceIfPossible(resource);
    }

    /** Before the check that the transaction is intact. */
    @Override
    public int getOrder() {
        return Ordered.HIGHEST_PRECEDENCE;
    }
}
