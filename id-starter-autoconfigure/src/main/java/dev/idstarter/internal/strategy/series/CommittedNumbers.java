package dev.idstarter.internal.strategy.series;

import static dev.idstarter.internal.Text.quote;

import dev.idstarter.internal.engine.record.CounterKey;
import dev.idstarter.internal.engine.tag.GroupCommit;
import dev.idstarter.internal.engine.tag.Run;
import dev.idstarter.internal.engine.tag.TagContext;
import dev.idstarter.internal.format.IdPrinter;
import dev.idstarter.internal.strategy.series.SeriesStore.CounterChange;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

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

        /** Where the counter begins if it has no row; null until a caller has looked. */
        private volatile @Nullable Long beginsAfter;

        Queue(CounterKey key, IdPrinter printer) {
            this.key = key;
            this.printer = printer;
        }

        @Override
        public Run takeSome(int most) {
            return run(reserver.reserve(key, 1, most, beginsAfter), most);
        }

        @Override
        public List<Run> takeAll(int count) {
            return List.of(run(reserver.reserve(key, count, count, beginsAfter), count));
        }

        private Run run(CounterChange change, int asked) {
            return change.after() == SeriesStore.NONE
                    ? new Run(printer, SeriesStore.NONE, 0, asked)
                    : new Run(printer, change.before() + 1, 1, (int) (change.after() - change.before()));
        }
    }

    private final TagContext tag;

    private final SeriesReserver reserver;
    private final Map<CounterKey, Queue> queues = new HashMap<>();

    CommittedNumbers(SeriesReserver reserver) {
        this.tag = reserver.guard().tag();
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
        synchronized (this) {
            queue = queues.computeIfAbsent(key, same -> new Queue(key, printer));
            queue.callers++;
        }
        try {
            long first = queue.commits.take(count).get(0).first();
            while (first == SeriesStore.NONE) {
                queue.beginsAfter = reserver.newCounters().lastBefore(printer);
                first = queue.commits.take(count).get(0).first();
            }
            return first;
        } finally {
            leave(queue);
        }
    }

    private synchronized void leave(Queue queue) {
        if (--queue.callers == 0) {
            queues.remove(queue.key);
        }
    }

    @Override
    public long last(CounterKey key, IdPrinter printer) {
        tag.gate().permit().requireOpen();
        reserver.guard().requireInPlace();
        long last = tag.lane().call("read a counter of tag " + quote(tag.name()), () -> reserver.last(key));
        return last != SeriesStore.NONE ? last : reserver.newCounters().lastBefore(printer);
    }

    /** It works on a stopped tag too, whose scopes an application can so mend from its own data. */
    @Override
    public void raise(CounterKey key, long number) {
        if (reserver.guard().stop() == null) {
            tag.gate().permit().requireOpen();
        }
        tag.lane().call("raise a counter of tag " + quote(tag.name()), () -> {
            reserver.raise(key, number);
            return number;
        });
    }

    @Override
    public synchronized boolean isIdle() {
        return queues.isEmpty();
    }
}
