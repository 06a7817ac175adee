package dev.idstarter.test;

import dev.idstarter.internal.engine.record.CounterKey;
import dev.idstarter.internal.engine.tag.TagContext;
import dev.idstarter.internal.format.IdPrinter;
import dev.idstarter.internal.strategy.series.SeriesIssuer;
import dev.idstarter.internal.strategy.series.SeriesNumbers;
import java.util.HashMap;
import java.util.Map;

/**
 * A stand-in's counters.
 *
 * <p>Invariant: a counter is read and raised in one hold of this object's monitor, and is never lowered or forgotten.
 */
final class MemoryNumbers implements SeriesNumbers {

    private final TagContext tag;
    private final Map<CounterKey, Long> counters = new HashMap<>();

    MemoryNumbers(TagContext tag) {
        this.tag = tag;
    }

    @Override
    public synchronized long take(CounterKey key, IdPrinter printer, int count) {
        long last = last(key, printer);
        if (count > tag.capacity().highest() - last) {
            throw SeriesIssuer.exhausted(tag, key, count, last);
        }
        counters.put(key, last + count);
        return last + 1;
    }

    @Override
    public synchronized long last(CounterKey key, IdPrinter printer) {
        return counters.getOrDefault(key, 0L);
    }

    @Override
    public synchronized void raise(CounterKey key, long number) {
        counters.merge(key, number, Math::max);
    }
}
