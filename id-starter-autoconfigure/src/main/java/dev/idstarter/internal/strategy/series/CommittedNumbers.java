package dev.idstarter.internal.strategy.series;

import static dev.idstarter.internal.Text.quote;

import dev.idstarter.internal.engine.record.CounterKey;
import dev.idstarter.internal.engine.tag.GroupCommit;
import dev.idstarter.internal.engine.tag.Run;
import dev.idstarter.internal.engine.tag.TagContext;
import dev.idstarter.internal.format.IdPrinter;
import dev.idstarter.internal.strategy.series.SeriesReserver.Beginning;
import dev.idstarter.internal.strategy.series.SeriesStore.CounterChange;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Numbers that are committed on the starter's own connections. The callers of one counter share a transaction, so however
 * many they are, they occupy one store thread.
 *
 * <p>Invariant: the queues and their counts are guarded by this object's monitor, under which no other is taken. A counter
 * has a queue only while it has callers.
 */
final class CommittedNumbers implements SeriesNumbers {

    /** One transaction for a queue's callers, on a store thread. A run from {@link SeriesStore#NONE} gives them no number. */
    private interface Reservation {
        Run make(int least, int most, @Nullable Beginning beginning);
    }

    private final class Queue implements GroupCommit.Source {

        /** Equal for the callers that share the queue. */
        private final Object name;

        private final Reservation reservation;
        private final GroupCommit commits = new GroupCommit(tag, this, 1);
        private int callers;

        /** Where the counter begins if it has no row; null until a caller has looked. */
        private volatile @Nullable Beginning beginning;

        Queue(Object name, Reservation reservation) {
            this.name = name;
            this.reservation = reservation;
        }

        @Override
        public Run takeSome(int most) {
            return reservation.make(1, most, beginning);
        }

        @Override
        public List<Run> takeAll(int count) {
            return List.of(reservation.make(count, count, beginning));
        }
    }

    private final TagContext tag;

    private final SeriesReserver reserver;
    private final Map<Object, Queue> queues = new HashMap<>();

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
    public long take(Counter counter, int count) {
        Queue queue = join(List.of(counter.key(), counter.format().maxNumber()), (least, most, beginning) -> {
            CounterChange change = reserver.reserve(counter, least, most, beginning);
            return change.after() == SeriesStore.NONE
                    ? none(counter.printer(), most)
                    : change.printedBy(counter.printer());
        });
        try {
            long first = queue.commits.take(count).get(0).first();
            while (first == SeriesStore.NONE) {
                queue.beginning = reserver.beginning(counter);
                first = queue.commits.take(count).get(0).first();
            }
            return first;
        } finally {
            leave(queue);
        }
    }

    /** The callers of one transaction share its reading of the format, which is made after each of them has arrived. */
    @Override
    public @Nullable Run takeInFormat(
            CounterKey scope, @Nullable LocalDate date, Function<FormatRow, @Nullable Counter> ready, int count) {
        Queue queue = join(
                Arrays.asList(scope, date),
                (least, most, beginning) -> reserver.reserveInFormat(scope, ready, least, most)
                        .orElseGet(() -> none(
                                tag.format().printer(tag.clock().today(), StoredScope.values(scope.scope())), most)));
        try {
            Run run = queue.commits.take(count).get(0);
            return run.first() == SeriesStore.NONE ? null : run;
        } finally {
            leave(queue);
        }
    }

    private static Run none(IdPrinter any, int callers) {
        return new Run(any, SeriesStore.NONE, 0, callers);
    }

    private synchronized Queue join(Object name, Reservation reservation) {
        Queue queue = queues.computeIfAbsent(name, same -> new Queue(name, reservation));
        queue.callers++;
        return queue;
    }

    private synchronized void leave(Queue queue) {
        if (--queue.callers == 0) {
            queues.remove(queue.name);
        }
    }

    @Override
    public long last(Counter counter) {
        tag.gate().permit().requireOpen();
        reserver.guard().requireInPlace();
        long last = call("read a counter", () -> reserver.last(counter.key()));
        return last != SeriesStore.NONE ? last : reserver.newCounters().lastBefore(counter);
    }

    @Override
    public void raise(CounterKey key, long number) {
        call("raise a counter", () -> {
            reserver.raise(key, number);
            return number;
        });
    }

    @Override
    public void continueAfter(Counter counter, long number) {
        CounterKey key = counter.key();
        LongSupplier stored = () -> call("read a counter", () -> store().last(reserver.stored(key)));
        raise(key, reserver.newCounters().continuedAfter(counter, number, stored));
    }

    @Override
    public FormatRow format(CounterKey scope, boolean beforeWrite) {
        return call("read a format", () -> store().format(reserver.stored(scope), beforeWrite));
    }

    @Override
    public FormatRow changeFormat(CounterKey scope, UnaryOperator<FormatRow> change) {
        return call("change a format", () -> store().changeFormat(reserver.stored(scope), change));
    }

    @Override
    public List<CounterRow> counters(CounterKey key, List<String> scopes, @Nullable CounterRow after, int most) {
        return call("list the counters", () -> store().counters(reserver.stored(key), scopes, after, most));
    }

    private SeriesStore store() {
        return reserver.counters().store();
    }

    /** It works on a stopped tag too, whose scopes an application can so mend from its own data. */
    private <T> T call(String purpose, Supplier<T> work) {
        if (reserver.guard().stop() == null) {
            tag.gate().permit().requireOpen();
        }
        return tag.lane().call(purpose + " of tag " + quote(tag.name()), work);
    }

    @Override
    public synchronized boolean isIdle() {
        return queues.isEmpty();
    }
}
