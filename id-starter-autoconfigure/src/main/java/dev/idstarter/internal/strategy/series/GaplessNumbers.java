package dev.idstarter.internal.strategy.series;

import static dev.idstarter.internal.Text.quote;

import dev.idstarter.IdGenerationException;
import dev.idstarter.internal.engine.guard.Guard;
import dev.idstarter.internal.engine.record.CounterKey;
import dev.idstarter.internal.engine.store.Reservations;
import dev.idstarter.internal.engine.store.StoreExecutor.Outcome;
import dev.idstarter.internal.engine.tag.TagContext;
import dev.idstarter.internal.strategy.series.SeriesStore.CallersRows;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Numbers that are part of the caller's transaction. The row stays locked until that ends, so nobody takes a later number
 * before this one is committed or given back. Nothing is remembered, since one key may name a row in each tenant's
 * database. A node that still has the tag's former name goes on, since it uses the same rows.
 */
record GaplessNumbers(Guard<?> guard, SeriesCounters counters, CallersRows rows, NewCounters newCounters)
        implements SeriesNumbers {

    @Override
    public long take(Counter counter, int count) {
        CounterKey key = counter.key();
        TagContext tag = guard.tag();
        tag.gate().permit().requireOpen();
        do {
            long highest = tag.capacity().in(counter.format()).highest();
            long last = count > highest - counters.unused ? SeriesStore.NONE : add(stored(key), count, highest);
            if (last != SeriesStore.NONE) {
                return (last == counters.unused + count ? begin(counter, count) : last) - count + 1;
            }
        } while (tag.capacity().in(counter.format()).isLimitedByColumn()
                && tag.lane()
                        .call(
                                "look at the column of tag " + quote(tag.name()),
                                () -> guard.columnHasGrown(counter.format())));
        throw SeriesIssuer.exhausted(tag, counter, count, last(counter));
    }

    /** Moves a counter that has just given its first numbers above the application's rows, and returns its new value. */
    private long begin(Counter counter, int count) {
        CounterKey key = counter.key();
        try {
            long last = newCounters.lastBefore(counter);
            if (last > guard.tag().capacity().in(counter.format()).highest() - count) {
                throw SeriesIssuer.exhausted(guard.tag(), counter, count, last);
            }
            if (last > counters.unused) {
                rows.raise(stored(key), last + count);
            }
            return last + count;
        } catch (RuntimeException e) {
            // If the row were committed, the next caller would take it for one that has been checked.
            rows.forbidCommit();
            throw e;
        }
    }

    private long add(CounterKey key, int count, long highest) {
        Reservations reservations = guard.tag().reservations();
        long began = System.nanoTime();
        try {
            long last = rows.add(key, count, counters.unused, highest);
            reservations.record(new Outcome<>(true, null, System.nanoTime() - began));
            return last;
        } catch (RuntimeException e) {
            // One caller's transaction has failed, which is no outage of the store.
            IdGenerationException refusal = new IdGenerationException("The caller's transaction got no number.", e);
            reservations.record(new Outcome<>(null, refusal, System.nanoTime() - began));
            throw e;
        }
    }

    @Override
    public long last(Counter counter) {
        guard.tag().gate().permit().requireOpen();
        long last = rows.last(stored(counter.key()));
        return last == SeriesStore.NONE || last == counters.unused ? newCounters.lastBefore(counter) : last;
    }

    @Override
    public void raise(CounterKey key, long number) {
        rowsToMend().raise(stored(key), Math.max(counters.unused, number));
    }

    @Override
    public void continueAfter(Counter counter, long number) {
        CounterKey key = counter.key();
        raise(
                key,
                newCounters.continuedAfter(counter, number, () -> rowsToMend().last(stored(key))));
    }

    @Override
    public FormatRow format(CounterKey scope, boolean beforeWrite) {
        return rowsToMend().format(stored(scope), beforeWrite);
    }

    @Override
    public FormatRow changeFormat(CounterKey scope, UnaryOperator<FormatRow> change) {
        return rowsToMend().changeFormat(stored(scope), change);
    }

    @Override
    public List<CounterRow> counters(CounterKey tag, List<String> scopes, @Nullable CounterRow after, int most) {
        return rowsToMend().counters(stored(tag), scopes, after, most);
    }

    /** They can be had on a stopped tag too, which an application can so mend from its own data. */
    private CallersRows rowsToMend() {
        if (guard.stop() == null) {
            guard.tag().gate().permit().requireOpen();
        }
        return rows;
    }

    private CounterKey stored(CounterKey key) {
        return new CounterKey(
                key.tag(), key.reset(), key.period(), key.scope(), guard.known().storedAs());
    }
}
