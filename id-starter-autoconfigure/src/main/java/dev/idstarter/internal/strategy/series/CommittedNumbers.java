package dev.idstarter.internal.strategy.series;

import static dev.idstarter.internal.Text.quote;

import dev.idstarter.internal.engine.record.CounterKey;
import dev.idstarter.internal.engine.store.OpenStore;
import dev.idstarter.internal.engine.tag.GroupCommit;
import dev.idstarter.internal.engine.tag.Run;
import dev.idstarter.internal.engine.tag.TagContext;
import dev.idstarter.internal.format.IdPrinter;
import dev.idstarter.internal.strategy.series.SeriesStore.CounterChange;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/**
 * Numbers that are committed on the starter's own connections. The callers of one counter share a transaction, so however
 * many they are, they occupy one store thread.
 *
 * <p>Invariant: the queues and their counts are guarded by this object's monitor, under which no other is taken. A counter
 * has a queue only while it has callers.
 */
final class CommittedNumbers implements SeriesNumbers {

    private final class Queue implements GroupCommit.Source {
        private final CounterKey key;
        private final IdPrinter printer;
        private final GroupCommit commits = new GroupCommit(tag, this, 1);
        private int callers;

        Queue(CounterKey key, IdPrinter printer) {
            this.key = key;
            this.printer = printer;
        }

        @Override
        public Run takeSome(int most) {
            return run(reserver.reserve(key, 1, most));
        }

        @Override
        public List<Run> takeAll(int count) {
            return List.of(run(reserver.reserve(key, count, count)));
        }

        private Run run(CounterChange change) {
            return new Run(printer, change.before() + 1, 1, (int) (change.after() - change.before()));
        }
    }

    private final TagContext tag;
    private final OpenStore store;
    private final SeriesReserver reserver;
    private final Map<CounterKey, Queue> queues = new HashMap<>();
    private int callers;

    CommittedNumbers(TagContext tag, OpenStore store, SeriesReserver reserver) {
        this.tag = tag;
        this.store = store;
        this.reserver = reserver;
        tag.gate().onChange(() -> queues().forEach(queue -> queue.commits.gateChanged()));
    }

    private synchronized List<Queue> queues() {
        return List.copyOf(queues.values());
    }

    /** Returns a number only: the callers of one period may each have another day to print. */
    @Override
    public long take(CounterKey key, IdPrinter printer, int count) {
        Queue queue;
        int others;
        synchronized (this) {
            queue = queues.computeIfAbsent(key, same -> new Queue(key, printer));
            // A crowd at one locked row must not keep out the first caller of another.
            others = queue.callers == 0 ? queues.size() - 1 : callers - queue.callers;
            queue.callers++;
            callers++;
        }
        try {
            return queue.commits.take(count, others).get(0).first();
        } finally {
            leave(queue);
        }
    }

    private synchronized void leave(Queue queue) {
        callers--;
        if (--queue.callers == 0) {
            queues.remove(queue.key);
        }
    }

    @Override
    public long last(CounterKey key) {
        tag.gate().permit().requireOpen();
        reserver.guard().requireInPlace();
        return call("read", () -> reserver.last(key));
    }

    /** It works on a stopped tag too, whose scopes an application can so mend from its own data. */
    @Override
    public void raise(CounterKey key, long number) {
        if (reserver.guard().stop() == null) {
            tag.gate().permit().requireOpen();
        }
        call("raise", () -> {
            reserver.raise(key, number);
            return number;
        });
    }

    private long call(String verb, Supplier<Long> work) {
        String purpose = verb + " a counter of tag " + quote(tag.name());
        return store.await(purpose, store.start(purpose, work), store.executor().timeout());
    }

    @Override
    public synchronized boolean isIdle() {
        return callers == 0;
    }
}
