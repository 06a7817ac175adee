package dev.idstarter.internal.strategy.series;

import dev.idstarter.internal.engine.record.CounterKey;
import dev.idstarter.internal.format.IdPrinter;

/** Where a series gets its numbers. The methods are called on callers' threads. */
public interface SeriesNumbers {

    /** Takes {@code count} numbers in a row, and returns the first. */
    long take(CounterKey key, IdPrinter printer, int count);

    /** The number after which the next one comes. */
    long last(CounterKey key, IdPrinter printer);

    void raise(CounterKey key, long number);

    /** Whether no caller waits for a store thread. */
    default boolean isIdle() {
        return true;
    }
}
