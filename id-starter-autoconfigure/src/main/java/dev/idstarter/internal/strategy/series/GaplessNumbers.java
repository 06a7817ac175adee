package dev.idstarter.internal.strategy.series;

import dev.idstarter.IdGenerationException;
import dev.idstarter.internal.engine.record.CounterKey;
import dev.idstarter.internal.engine.store.StoreExecutor.Outcome;
import dev.idstarter.internal.engine.tag.TagContext;
import dev.idstarter.internal.format.IdPrinter;
import dev.idstarter.internal.strategy.series.SeriesStore.CallersRows;

/**
 * Numbers that are part of the caller's transaction. The row stays locked until that ends, so nobody takes a later number
 * before this one is committed or given back. Nothing is remembered, since one key may name a row in each tenant's database.
 *
 * @param unused the value of a counter that has given out nothing
 */
record GaplessNumbers(TagContext tag, CallersRows rows, long unused) implements SeriesNumbers {

    @Override
    public long take(CounterKey key, IdPrinter printer, int count) {
        tag.gate().permit().requireOpen();
        long highest = tag.capacity().highest();
        long last = count > highest - unused ? SeriesStore.NONE : add(key, count, highest);
        if (last == SeriesStore.NONE) {
            throw SeriesIssuer.exhausted(tag, key, count, last(key));
        }
        return last - count + 1;
    }

    private long add(CounterKey key, int count, long highest) {
        long began = System.nanoTime();
        try {
            long last = rows.add(key, count, unused, highest);
            tag.reservations().record(new Outcome<>(true, null, System.nanoTime() - began));
            return last;
        } catch (RuntimeException e) {
            // One caller's transaction has failed, which is no outage of the store.
            IdGenerationException refusal = new IdGenerationException("The caller's transaction got no number.", e);
            tag.reservations().record(new Outcome<>(null, refusal, System.nanoTime() - began));
            throw e;
        }
    }

    @Override
    public long last(CounterKey key) {
        tag.gate().permit().requireOpen();
        long last = rows.last(key);
        return last == SeriesStore.NONE ? unused : last;
    }

    @Override
    public void raise(CounterKey key, long number) {
        tag.gate().permit().requireOpen();
        rows.raise(key, Math.max(unused, number));
    }
}
