package dev.idstarter.test;

import dev.idstarter.internal.engine.CounterKey;
import dev.idstarter.internal.engine.Tag;
import dev.idstarter.internal.format.Stamp;
import dev.idstarter.internal.series.Numbers;
import dev.idstarter.internal.series.SeriesIssuer;
import java.util.HashMap;
import java.util.Map;

/**
 * A stand-in's counters.
 *
 * <p>Invariant: a counter is read and raised in one hold of this object's monitor, and is never lowered or forgotten.
 */
final class MemoryNumbers implements Numbers {

    private final Tag tag;
    private final Map<CounterKey, Long> counters = new HashMap<>();

    MemoryNumbers(Tag tag) {
        this.tag = tag;
    }

    @Override
    public synchronized long take(CounterKey key, Stamp stamp, int count) {
        long last = last(key);
        if (count > tag.capacity().highest() - last) {
            throw SeriesIssuer.exhausted(tag, key, count, last);
        }
        counters.put(key, last + count);
        return last + 1;
    }

    @Override
    public synchronized long last(CounterKey key) {
        return counters.getOrDefault(key, 0L);
    }

    @Override
    public synchronized void raise(CounterKey key, long number) {
        counters.merge(key, number, Math::max);
    }
}
